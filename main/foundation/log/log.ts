import { EventEmitter } from 'node:events';
import pino from 'pino';
import { appendToLog } from './log-file';

/** Silent until `logTo` names a file. */
export let log: pino.Logger = pino({ enabled: false });

export function logTo(path: string): void {
  log = pino({ base: undefined }, { write: (line) => appendToLog(path, line) });
}

/** Failures that no caller hears of. */
export const backgroundFailures = new EventEmitter<{ failure: [error: unknown] }>();

export function noteFailure(message: string, error: unknown): void {
  log.error({ err: error }, message);
  backgroundFailures.emit('failure', error);
}

/** For work that nobody awaits. */
export function inBackground(what: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => noteFailure(`Failed: ${what}`, error));
}
