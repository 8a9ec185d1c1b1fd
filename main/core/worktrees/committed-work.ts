import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from '../../foundation/git/git';
import { forkPoint, requireBaseBranch } from './base';
import { requireShown } from './shown';
import type { WorktreeRow } from './worktree-store';
import type { Worktrees } from './worktrees';

/** What a merge or a push would take. What is not committed would silently be left behind. */
export async function committedWork(
  worktrees: Worktrees,
  worktree: WorktreeRow,
  seen?: string,
): Promise<{ git: Git; head: string; baseBranch: string }> {
  const baseBranch = requireBaseBranch(worktree);
  const git = await worktrees.openOnBranch(worktree);
  const head = await requireShown(git, worktree, seen);
  const files = await git.uncommitted();
  if (files.length > 0)
    throw new CockpitError('UNCOMMITTED_CHANGES', `Commit its changes first: ${listed(files)}`, { files });
  if ((await forkPoint(git, worktree, head)) === head)
    throw new CockpitError('NOTHING_TO_MERGE', `${baseBranch} already has every commit of ${worktree.branch}.`);
  return { git, head, baseBranch };
}
