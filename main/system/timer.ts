import { inBackground } from './log';

// The longest delay that a JavaScript timer holds; a longer one would fire at once.
const MAX_DELAY_MS = 2 ** 31 - 1;

/** One piece of work that can be put off, again and again, until it is disposed of. */
export class Timer {
  #timeout: NodeJS.Timeout | undefined;
  #disposed = false;

  constructor(
    private readonly what: string,
    private readonly work: () => unknown,
  ) {}

  /** Replaces any earlier start. */
  start(delayMs: number): void {
    this.cancel();
    if (this.#disposed) return;
    this.#timeout = setTimeout(
      () => inBackground(this.what, Promise.resolve().then(this.work)),
      Math.min(Math.max(delayMs, 0), MAX_DELAY_MS),
    );
  }

  cancel(): void {
    clearTimeout(this.#timeout);
  }

  dispose(): void {
    this.#disposed = true;
    this.cancel();
  }
}
