import { setTimeout as delay } from 'node:timers/promises';
import { serial } from '../../../shared/lib/serial';

// A key that is on its way is not on the screen yet, so a draft that it begins would be missed.
const ECHO_MS = 300;

/** One terminal's keyboard, which the cockpit takes for the length of an automatic write. */
export class Keyboard {
  readonly #inOrder = serial();
  #waiting = 0;
  #lastKeyAt = -Infinity;

  take<Result>(write: () => Promise<Result>): Promise<Result> {
    return this.#enqueue(async () => {
      await delay(Math.max(0, this.#lastKeyAt + ECHO_MS - performance.now()));
      return write();
    });
  }

  /** The operator's keys go at once, or are held until the write, and any keys held before them, are through. */
  pass(write: () => Promise<void>): Promise<void> {
    const press = (): Promise<void> => {
      this.#lastKeyAt = performance.now();
      return write();
    };
    return this.#waiting === 0 ? press() : this.#enqueue(press);
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#waiting += 1;
    return this.#inOrder(task).finally(() => (this.#waiting -= 1));
  }
}
