// Reads a file of lines a page at a time, from either end, so that the cost does not grow with the file.
import { open, type FileHandle } from 'node:fs/promises';
import { nullIfMissing } from './files';

const NEWLINE = 0x0a;
/** A longer line comes in pieces. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** Whole lines, and the byte offsets between which they lie. */
export interface LinePage {
  lines: { text: string; offset: number }[];
  start: number;
  end: number;
}

async function withFile<Result>(
  path: string,
  use: (file: FileHandle, size: number) => Promise<Result>,
): Promise<Result | null> {
  const file = await open(path).catch(nullIfMissing);
  try {
    return file && (await use(file, (await file.stat()).size));
  } finally {
    await file?.close();
  }
}

async function slice(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(Math.max(0, end - start)), position: start });
  return buffer.subarray(0, bytesRead);
}

function pageOf(bytes: Buffer, start: number): LinePage {
  const lines = [];
  for (let from = 0; from < bytes.length;) {
    const to = bytes.indexOf(NEWLINE, from) + 1 || bytes.length + 1;
    lines.push({ text: bytes.toString('utf8', from, to - 1), offset: start + from });
    from = to;
  }
  return { lines, start, end: start + bytes.length };
}

/** Null when the file is missing. */
export const readBytes = (path: string, start: number, end: number): Promise<Buffer | null> =>
  withFile(path, (file) => slice(file, start, end));

/** About `bytes` of lines from `start` on, and at least one if there is one before `limit`. */
export async function linesFrom(path: string, start: number, bytes: number, limit = Infinity): Promise<LinePage> {
  const page = await withFile(path, async (file, size) => {
    const last = Math.min(size, limit);
    for (let wanted = bytes; ; wanted *= 4) {
      const read = await slice(file, start, Math.min(last, start + wanted));
      const length = read.lastIndexOf(NEWLINE) + 1;
      if (length > 0 || start + wanted >= last) return pageOf(read.subarray(0, length), start);
      if (wanted >= MAX_LINE_BYTES) return pageOf(read, start);
    }
  });
  return page ?? { lines: [], start, end: start };
}

/** About `bytes` of the last lines that end before `limit`, and at least one if there is one. */
export async function linesBefore(path: string, limit: number, bytes: number): Promise<LinePage> {
  const page = await withFile(path, async (file, size) => {
    const last = Math.min(size, limit);
    for (let wanted = bytes; ; wanted *= 4) {
      const from = Math.max(0, last - wanted);
      const read = await slice(file, from, last);
      const [first, end] = [from === 0 ? 0 : read.indexOf(NEWLINE) + 1, read.lastIndexOf(NEWLINE) + 1];
      if (first < end || from === 0) return pageOf(read.subarray(first, end), from + first);
      if (wanted >= MAX_LINE_BYTES) return pageOf(read, from);
    }
  });
  return page ?? { lines: [], start: 0, end: 0 };
}
