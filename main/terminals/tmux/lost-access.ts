// macOS grants access to folders such as ~/Documents to the app that started a process. A server that outlives an
// update can lose it, and then so does every terminal in it, even a new one.
import { readdir } from 'node:fs/promises';
import type { DataFolder } from '../../foundation/files/data-folder';
import { endProcessTree } from '../../platform/process-tree';
import { isAlive } from '../../platform/processes';
import { run, shellQuote, type Environment } from '../../platform/run';
import { tmuxTimeout } from './control-connection';
import { reachPrivateServer } from './private-server';
import { clientFor } from './server-record';

const HANG_UP_MS = 5_000;

/** Those of `paths` that we can list and our tmux server cannot. */
export async function foldersLost(folder: DataFolder, environment: Environment, paths: string[]): Promise<string[]> {
  const server = await reachPrivateServer(folder);
  if (!server || paths.length === 0) return [];
  const program = await clientFor(folder, server, environment.WHEELHOUSE_TMUX || 'tmux');
  const tests = paths.flatMap((path, index) => {
    // tmux expands formats in a shell command.
    const fails = `! /bin/ls ${shellQuote(path).replaceAll('#', "#''")} >/dev/null`;
    return ['if-shell', fails, `display -p ${index}`, ';'];
  });
  const refused = (await run(program, ['-N', '-S', folder.tmuxSocket, ...tests], { env: environment })).split('\n');
  const lost = [];
  for (const path of paths.filter((_path, index) => refused.includes(String(index))))
    if (await readdir(path).catch(() => null)) lost.push(path);
  return lost;
}

/** Ends our tmux server, which hangs up on its terminals, and waits for their programs. */
export async function endPrivateServer(folder: DataFolder): Promise<void> {
  const root = await reachPrivateServer(folder);
  // Only the server is signalled, so that its sessions count as lost and not as exited.
  if (root) await endProcessTree({ root }, { signals: [], holdRoot: 'SIGTERM', graceMs: HANG_UP_MS });
  if (root && (await isAlive(root))) throw tmuxTimeout(folder.tmuxSocket);
}
