import { tryPort } from '../../foundation/api/free-port';
import type { WorktreeStore } from './worktree-store';

// Above the ports that tools use by default, and below those that systems hand out.
const FIRST_PORT = 21_000;
const LAST_PORT = 30_990;
const PORTS_EACH = 10;

/** Calls `save` with the first port that no worktree has and nothing listens on, or null if there is none. */
export async function withFreePort<Result>(
  store: WorktreeStore,
  save: (port: number | null) => Result,
): Promise<Result> {
  const taken = (): Set<number | null> => new Set(store.list().map(({ port }) => port));
  const before = taken();
  // Asked again after the wait, in which another repository's worktree may have been made.
  for (let port = FIRST_PORT; port <= LAST_PORT; port += PORTS_EACH)
    if (!before.has(port) && (await tryPort(port)) && !taken().has(port)) return save(port);
  return save(null);
}

export const portVariable = (worktree?: { port: number | null }): { PORT?: string } =>
  worktree?.port ? { PORT: String(worktree.port) } : {};
