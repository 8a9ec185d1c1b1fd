import { SLEEP_CODE, WAKE_VARIABLE } from '../../platform/sleeping-server';

/** Most sessions never call a tool. One that does would wait for a start at each call, so it keeps the server longer. */
const UNUSED_MS = 10_000;
const USED_MS = 120_000;

let calls = 0;
let idleMs = UNUSED_MS;
let restartTimer = (): void => undefined;

export async function keepAwake<Result>(call: Promise<Result>): Promise<Result> {
  calls += 1;
  idleMs = USED_MS;
  return call.finally(() => {
    calls -= 1;
    restartTimer();
  });
}

/** Gives up the process, which takes 30 MB, while nobody calls. Standard input stays paused until it is resumed. */
export function sleepWhenIdle(): void {
  const { stdin, stdout, env } = process;
  const read = env[WAKE_VARIABLE];
  if (read === undefined) return;
  let isWithinMessage = false;
  let timer: NodeJS.Timeout | undefined;
  restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (calls === 0 && !isWithinMessage && stdout.writableLength === 0) process.exit(SLEEP_CODE);
      restartTimer();
    }, idleMs);
  };
  stdin.pause().on('data', (bytes: Buffer) => {
    isWithinMessage = bytes.at(-1) !== 0x0a;
    restartTimer();
  });
  if (read) stdin.unshift(Buffer.from(read));
}
