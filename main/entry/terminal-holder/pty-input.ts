import { writeSync } from 'node:fs';
import type { IPty } from 'node-pty';

const MAX_RETRY_MS = 50;

/** What node-pty's types leave out. Windows has no descriptor. */
type Pty = IPty & { fd?: number; on(event: 'close', listener: () => void): void };

/**
 * Gives the function that writes to a pty, in order. While a program leaves a paste unread, node-pty's own tries again
 * without a pause, which takes a whole core.
 */
export function inputOf(pty: IPty): (data: string | Buffer) => void {
  const { fd } = pty as Pty;
  if (fd === undefined) return (data) => pty.write(data);
  const queue: Buffer[] = [];
  let isClosed = false;
  // The descriptor's number may go to a client's socket next.
  (pty as Pty).on('close', () => (isClosed = true));

  const flush = (retryMs: number): void => {
    try {
      for (let next = queue[0]; next && !isClosed; next = queue[0]) {
        const written = writeSync(fd, next);
        if (written === next.length) queue.shift();
        else queue[0] = next.subarray(written);
        retryMs = 1;
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN')
        return void setTimeout(flush, retryMs, Math.min(2 * retryMs, MAX_RETRY_MS));
    }
    // All is written, or the terminal has ended.
    queue.length = 0;
  };
  return (data) => void (queue.push(Buffer.from(data)) === 1 && flush(1));
}
