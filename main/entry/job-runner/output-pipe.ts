import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { createServer } from 'node:net';
import type { Readable } from 'node:stream';
import { platform } from '../../platform/platform';
import { run } from '../../platform/run';

/**
 * One real pipe for a program's output and errors, so that they stay in order. Node's own come one for each, and on
 * Unix are sockets, for which `>/dev/stderr` fails. `path` is used only meanwhile.
 */
export async function openOutputPipe(path: string): Promise<{ writer: FileHandle; reader: Readable }> {
  if (platform.sockets.areFiles) {
    // The job's own PATH may lead anywhere.
    await run('mkfifo', ['-m', '600', path], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    const reader = createReadStream(path);
    return { reader, writer: await open(path, 'w').finally(() => rm(path)) };
  }
  const address = platform.sockets.address(path, randomUUID());
  const server = createServer().listen(address);
  const [[reader], writer] = await Promise.all([
    once(server, 'connection') as Promise<[Readable]>,
    open(address, 'r+'),
  ]);
  server.close();
  return { reader, writer };
}
