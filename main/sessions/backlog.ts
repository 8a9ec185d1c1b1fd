import { isDiskFull } from '../system/disk';
import { log } from '../system/log';

const RETRY_MS = 1_000;

/** What was seen of a session is seen only once. A write that a full disk refuses waits here, with those after it. */
export class Backlog {
  readonly #waiting: (() => void)[] = [];

  /** Writes at once if it can. `write` must be safe to repeat. */
  record(write: () => void): void {
    if (this.#waiting.length > 0) return void this.#waiting.push(write);
    try {
      write();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      if (this.#waiting.push(write) === 1) setTimeout(() => this.#retry(), RETRY_MS).unref();
    }
  }

  #retry(): void {
    for (const write of this.#waiting.splice(0)) {
      try {
        this.record(write);
      } catch (error) {
        log.error({ err: error }, 'Failed to record what a full disk had refused');
      }
    }
  }
}
