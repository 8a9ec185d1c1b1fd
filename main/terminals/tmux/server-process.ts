import { readFile } from 'node:fs/promises';
import { listOpenFiles } from '../../platform/open-files';
import type { Incarnation } from '../../platform/process-info';
import { listProcesses } from '../../platform/processes';

/**
 * The tmux server that listens at a path, even if its socket's file was removed. Null except on Linux.
 * Found without talking to it, since a client of another version can hang or kill a server.
 */
export async function serverListeningAt(socket: string): Promise<Incarnation | null> {
  if (process.platform !== 'linux') return null;
  const table = (await readFile('/proc/net/unix', 'utf8')).split('\n');
  const inodes = table.filter((line) => line.endsWith(` ${socket}`)).map((line) => `socket:[${line.split(/\s+/)[6]}]`);
  if (inodes.length === 0) return null;
  for (const { pid, start } of (await listProcesses()).filter(({ name }) => name.startsWith('tmux: server'))) {
    if ((await listOpenFiles(pid)).some(({ path }) => inodes.includes(path))) return { pid, start };
  }
  return null;
}

/** A running server's own binary, which on Linux works even after tmux was upgraded or removed. */
export const programOf = (server: Incarnation | null): string | null =>
  server && process.platform === 'linux' ? `/proc/${server.pid}/exe` : null;
