import { isDiskFull } from '../../foundation/files/disk';
import { log } from '../../foundation/log/log';

const RETRY_MS = 1_000;

/** What was seen of a session is seen only once. A write that a full disk refuses waits here, with those after it. */
export class Backlog {
  readonly #waiting: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;

  /** If there is room, everything is written when this returns. `write` must be safe to repeat. */
  record(write: () => void): void {
    this.#catchUp();
    this.#attempt(write);
  }

  #attempt(write: () => void): void {
    try {
      if (this.#waiting.length === 0) return write();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.#timer = setTimeout(() => this.#catchUp(), RETRY_MS).unref();
    }
    this.#waiting.push(write);
  }

  #catchUp(): void {
    clearTimeout(this.#timer);
    for (const write of this.#waiting.splice(0)) {
      try {
        this.#attempt(write);
      } catch (error) {
        log.error({ err: error }, 'Failed to record what a full disk had refused');
      }
    }
  }
}
