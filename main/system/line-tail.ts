import { open } from 'node:fs/promises';

const NEWLINE = 0x0a;

/** Reads the lines that were appended to a file since the last read. Reads must not overlap. */
export class LineTail {
  #position = 0;

  /** With more than `maxBytes` unread it skips ahead, and the first line returned is then only the end of one. */
  constructor(
    private readonly path: string,
    private readonly maxBytes: number,
  ) {}

  async read(): Promise<string[]> {
    const file = await open(this.path).catch(() => null);
    if (!file) return [];
    try {
      const { size } = await file.stat();
      const position = Math.max(size < this.#position ? 0 : this.#position, size - this.maxBytes);
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(size - position), position });
      const whole = buffer.subarray(0, buffer.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1);
      this.#position = position + whole.length;
      return whole.toString().split('\n').slice(0, -1);
    } finally {
      await file.close();
    }
  }
}
