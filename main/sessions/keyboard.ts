import { serial } from '../system/serial';

/** One terminal's keyboard, which the cockpit takes for the length of an automatic write. */
export class Keyboard {
  readonly #inOrder = serial();
  #waiting = 0;

  take<Result>(write: () => Promise<Result>): Promise<Result> {
    this.#waiting += 1;
    return this.#inOrder(write).finally(() => (this.#waiting -= 1));
  }

  /** The operator's keys go at once, or are held until the write, and any keys held before them, are through. */
  pass(write: () => Promise<void>): Promise<void> {
    return this.#waiting === 0 ? write() : this.take(write);
  }
}
