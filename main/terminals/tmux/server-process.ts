import { platform } from '../../platform/platform';
import type { Incarnation } from '../../platform/process-info';
import { listProcesses } from '../../platform/processes';
import { orElse, Unsupported } from '../../platform/unsupported';

/**
 * The tmux server that listens at a path, even if its socket's file was removed.
 * Found without talking to it, since a client of another version can hang or kill a server.
 */
export async function serverListeningAt(socket: string): Promise<Incarnation | null | Unsupported> {
  const names = await platform.processes.socketsAt(socket);
  if (names instanceof Unsupported) return names;
  if (names.length === 0) return null;
  for (const { pid, start } of (await listProcesses()).filter(({ name }) => name.startsWith('tmux: server'))) {
    const files = await platform.processes.openFiles(pid);
    if (files instanceof Unsupported) return files;
    if (files.some(({ path }) => names.includes(path))) return { pid, start };
  }
  return null;
}

/** A running server's own binary, which works even after tmux was upgraded. Null leaves it to the installed tmux. */
export const programOf = (server: Incarnation | null): string | null =>
  server && orElse(platform.processes.binaryOf(server.pid), null);
