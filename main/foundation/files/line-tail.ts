import { open } from 'node:fs/promises';
import { nullIfMissing } from './files';

const NEWLINE = 0x0a;
const SLICE_BYTES = 1024 * 1024;

/** Reads the lines that were appended to a file since the last read. Reads must not overlap. */
export class LineTail {
  #position: number | undefined;

  /** It starts at a byte offset, or so many bytes before the end; the first line may then be only the end of one. */
  constructor(
    private readonly path: string,
    private readonly start: { offset: number } | { lookBack: number },
  ) {}

  async read(onLine: (line: string, offset: number) => void): Promise<void> {
    const file = await open(this.path).catch(nullIfMissing);
    if (!file) return void (this.#position ??= 0);
    try {
      const { size } = await file.stat();
      let position =
        this.#position ?? ('offset' in this.start ? this.start.offset : Math.max(0, size - this.start.lookBack));
      if (position > size) position = 0;
      let unfinished = Buffer.alloc(0);
      // In slices, so that a long backlog does not hold up the main process.
      while (position + unfinished.length < size) {
        const from = position + unfinished.length;
        const slice = await file.read({
          buffer: Buffer.allocUnsafe(Math.min(SLICE_BYTES, size - from)),
          position: from,
        });
        if (slice.bytesRead === 0) break;
        unfinished = Buffer.concat([unfinished, slice.buffer.subarray(0, slice.bytesRead)]);
        for (let end = unfinished.indexOf(NEWLINE); end >= 0; end = unfinished.indexOf(NEWLINE)) {
          onLine(unfinished.toString('utf8', 0, end), position);
          position += end + 1;
          unfinished = unfinished.subarray(end + 1);
        }
      }
      this.#position = position;
    } finally {
      await file.close();
    }
  }
}
