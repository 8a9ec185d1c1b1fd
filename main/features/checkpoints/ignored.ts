import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../../foundation/git/git';
import { nulTerminated, type PathChange } from '../../foundation/git/objects';
import { blockingParent } from './disk';

/** The paths that these changes seem to delete, but which are still there and have come to be ignored. */
export async function newlyIgnored(git: Git, changes: PathChange[]): Promise<Set<string>> {
  const present = await Promise.all(
    changes.map(async ({ path, after }) => {
      const stats = after ? null : await lstat(join(git.cwd, path)).catch(() => null);
      // With ./ in front, a colon is a part of the name.
      return stats && !stats.isDirectory() && !(await blockingParent(git.cwd, path)) ? [`./${path}`] : [];
    }),
  );
  const paths = present.flat();
  if (paths.length === 0) return new Set();
  const { output } = await git.runExpecting(['check-ignore', '--no-index', '-z', '--stdin'], [1], nulTerminated(paths));
  return new Set(output.split('\0').flatMap((path) => path.slice('./'.length) || []));
}
