import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { nullIfMissing } from '../../../foundation/files/files';

/** A log is at most two parts of this size: the newest output, and what came before it. */
export const LOG_PART_BYTES = 5 * 1024 * 1024;
const PEEK_BYTES = 32 * 1024;

export const earlierPartOf = (log: string): string => `${log}.1`;

async function endOf(path: string, bytes: number): Promise<Buffer> {
  const size = (await stat(path).catch(nullIfMissing))?.size ?? 0;
  if (size === 0 || bytes === 0) return Buffer.alloc(0);
  const end = createReadStream(path, { start: Math.max(0, size - bytes), end: size - 1 });
  return (await buffer(end).catch(nullIfMissing)) ?? Buffer.alloc(0);
}

/** The text of the last bytes of a stream, without the pieces of a character at either end. */
export function wholeCharacters(bytes: Uint8Array): string {
  const isContinuation = (byte: number): boolean => byte >> 6 === 0b10;
  const start = bytes.subarray(0, 4).findIndex((byte) => !isContinuation(byte));
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(start < 0 ? 3 : start), { stream: true });
}

export async function peekAt(log: string): Promise<string> {
  const newest = await endOf(log, PEEK_BYTES);
  return wholeCharacters(Buffer.concat([await endOf(earlierPartOf(log), PEEK_BYTES - newest.length), newest]));
}
