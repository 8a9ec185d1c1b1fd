import { inBackground } from '../log/log';

// A JavaScript timer stands still while the machine sleeps, so a long one looks at the wall clock now and then.
const LONGEST_WAIT_MS = 30_000;

/** One piece of work that can be put off, again and again, until it is disposed of. */
export class Timer {
  #timeout: NodeJS.Timeout | undefined;
  #disposed = false;

  constructor(
    private readonly what: string,
    private readonly work: () => unknown,
  ) {}

  /** Replaces any earlier start. It is due when that long has passed by either clock. */
  start(delayMs: number): void {
    this.cancel();
    if (this.#disposed) return;
    const dueAt = Date.now() + delayMs;
    const wait = Math.min(Math.max(delayMs, 0), LONGEST_WAIT_MS);
    this.#timeout = setTimeout(() => {
      const left = Math.min(delayMs - wait, dueAt - Date.now());
      if (left > 0) this.start(left);
      else inBackground(this.what, Promise.resolve().then(this.work));
    }, wait);
  }

  cancel(): void {
    clearTimeout(this.#timeout);
  }

  dispose(): void {
    this.#disposed = true;
    this.cancel();
  }
}
