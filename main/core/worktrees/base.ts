import type { Worktree } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from '../../foundation/git/git';

export type Base = Pick<Worktree, 'baseBranch' | 'baseCommit'>;

/** Where its own work begins: the base may have moved on, and been merged in. */
export async function forkPoint(git: Git, { baseBranch, baseCommit }: Base, head: string): Promise<string> {
  const tip = baseBranch && (await git.commitOf(`refs/heads/${baseBranch}`));
  return (tip && (await git.runExpecting(['merge-base', tip, head], [1])).output) || baseCommit;
}

export function requireBaseBranch({ baseBranch }: Base): string {
  if (baseBranch) return baseBranch;
  throw new CockpitError('NO_BASE_BRANCH', 'It was started from a detached HEAD, so there is no branch to merge into.');
}
