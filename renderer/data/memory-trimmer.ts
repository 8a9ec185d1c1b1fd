const LEAST_PAUSE_MS = 120_000;
const LEAST_MESSAGES = 1_000;
const AFTER_INPUT_MS = 1_000;

/**
 * V8 gives a page's unused memory back only after some 40 seconds of rest, so a page that is kept busy grows for hours.
 * This asks for it now and then. It goes by messages, so an idle page has no timer.
 */
export class MemoryTrimmer {
  #messages = 0;
  #trimmedAt: number;
  #inputAt = -Infinity;

  constructor(
    private readonly trim: () => void,
    private readonly now: () => number,
  ) {
    this.#trimmedAt = now();
  }

  /** The operator would feel the pause while typing or scrolling, so trimming waits. */
  noteInput(): void {
    this.#inputAt = this.now();
  }

  noteMessage(): void {
    if (++this.#messages < LEAST_MESSAGES) return;
    const now = this.now();
    if (now - this.#trimmedAt < LEAST_PAUSE_MS || now - this.#inputAt < AFTER_INPUT_MS) return;
    this.#messages = 0;
    this.#trimmedAt = now;
    this.trim();
  }
}
