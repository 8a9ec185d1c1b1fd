import { AsyncLocalStorage } from 'node:async_hooks';
import { COCKPIT, type Origin } from '../../../shared/contract/origin';

interface Call {
  origin: Origin;
  isRunning: boolean;
}

const calls = new AsyncLocalStorage<Call>();
let running = 0;

export const currentOrigin = (): Origin => calls.getStore()?.origin ?? COCKPIT;

function end(call: Call | undefined): void {
  if (!call?.isRunning) return;
  call.origin = COCKPIT;
  call.isRunning = false;
  // While it is on, every promise in the process costs more, those of keystrokes too.
  if (--running === 0) calls.disable();
}

/** Events that `write` causes name this origin. What it leaves running, such as a watch, is the cockpit's own. */
export async function onBehalfOf<Result>(origin: Origin, write: () => Result): Promise<Result> {
  const call = { origin, isRunning: true };
  running += 1;
  try {
    return await calls.run(call, write);
  } finally {
    end(call);
  }
}

/** For a write that has made its changes, and from here on only waits. */
export function doneWriting(): void {
  end(calls.getStore());
}

export function asCockpit(work: () => void): void {
  if (running > 0) calls.run({ origin: COCKPIT, isRunning: false }, work);
  else work();
}
