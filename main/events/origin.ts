import { AsyncLocalStorage } from 'node:async_hooks';
import { COCKPIT, type Origin } from '../../shared/model/origin';

const calls = new AsyncLocalStorage<{ origin: Origin }>();
let running = 0;

export const currentOrigin = (): Origin => calls.getStore()?.origin ?? COCKPIT;

/** Events that `write` causes name this origin. What it leaves running, such as a watch, is the cockpit's own. */
export async function onBehalfOf<Result>(origin: Origin, write: () => Result): Promise<Result> {
  const call = { origin };
  running += 1;
  try {
    return await calls.run(call, write);
  } finally {
    call.origin = COCKPIT;
    // While it is on, every promise in the process costs more, those of keystrokes too.
    if (--running === 0) calls.disable();
  }
}

export function asCockpit(work: () => void): void {
  if (running > 0) calls.run({ origin: COCKPIT }, work);
  else work();
}
