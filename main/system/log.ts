import pino from 'pino';
import { appendToLog } from './log-file';

/** Silent until `logTo` names a file. */
export let log: pino.Logger = pino({ enabled: false });

export function logTo(path: string): void {
  log = pino({ base: undefined }, { write: (line) => appendToLog(path, line) });
}

/** For work that nobody awaits. */
export function inBackground(what: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => log.error({ err: error }, `Failed: ${what}`));
}
