import pino from 'pino';

/** Silent until `logTo` names a file. */
export let log: pino.Logger = pino({ enabled: false });

export function logTo(path: string): void {
  log = pino({ base: undefined }, pino.destination({ dest: path, mode: 0o600, sync: true }));
}

/** For work that nobody awaits. */
export function inBackground(what: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => log.error({ err: error }, `Failed: ${what}`));
}
