import type { Readable } from 'node:stream';

/** Calls `onLine` for each line, or `onOversize` once instead of buffering a line past the limit. */
export function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  limit?: { bytes: number; onOversize(): void },
): void {
  let partial = '';
  let partialBytes = 0;
  stream.setEncoding('utf8').on('data', function onData(chunk: string): void {
    const pieces = chunk.split('\n');
    for (const [index, piece] of pieces.entries()) {
      partial += piece;
      if (limit && (partialBytes += Buffer.byteLength(piece)) > limit.bytes) {
        stream.off('data', onData);
        return limit.onOversize();
      }
      if (index === pieces.length - 1) return;
      if (partial.trim()) onLine(partial);
      partial = '';
      partialBytes = 0;
    }
  });
}
