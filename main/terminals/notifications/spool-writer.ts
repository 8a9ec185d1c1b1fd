// Whatever sees all of a terminal's output leaves its notification sequences in files, `<terminal>.<number>`. So the
// cockpit reads none of that output, and finds what came while it was closed. The holder imports this, so it loads little.
import { renameSync, rmSync, writeFileSync } from 'node:fs';

/** A writer keeps this many of its latest files, however long no cockpit takes them. */
export const KEPT_FILES = 32;
/** A longer sequence is cut. */
export const MAX_SEQUENCE_BYTES = 8_192;
const MAX_BATCH = 64;

/** For a terminal under a holder. `pane-filter.ts` does the same for a tmux pane. */
export class SpoolWriter {
  #batch: string[] = [];
  #count = 0;

  /** `base` is the files' path without their number. */
  constructor(private readonly base: string) {}

  add(command: number, data: string): void {
    // Progress comes many times a second.
    if (command === 9 && data.startsWith('4;')) return;
    if (this.#batch.push(`\x1b]${command};${data.slice(0, MAX_SEQUENCE_BYTES)}\x07`) > MAX_BATCH) this.#batch.shift();
  }

  flush(): void {
    if (this.#batch.length === 0) return;
    try {
      writeFileSync(`${this.base}.tmp`, this.#batch.splice(0).join(''), { mode: 0o600 });
      renameSync(`${this.base}.tmp`, `${this.base}.${++this.#count}`);
      rmSync(`${this.base}.${this.#count - KEPT_FILES}`, { force: true });
    } catch {
      // A full disk costs the notification, and not the terminal.
    }
  }
}
