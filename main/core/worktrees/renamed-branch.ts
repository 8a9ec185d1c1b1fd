import type { Git } from '../../foundation/git/git';
import type { WorktreeRow } from './worktree-store';

/** What changes in its record when its branch is gone and it is on another, as after `git branch -m`. */
export async function renamedBranch(git: Git, row: WorktreeRow): Promise<Partial<WorktreeRow>> {
  const branch = await git.branch();
  if (!branch || branch === row.branch || (await git.commitOf(`refs/heads/${row.branch}`))) return {};
  const reflog = await git.run(['log', '--walk-reflogs', '--format=%gs', `refs/heads/${branch}`, '--']);
  // Without that proof, it may be a branch of the user's that was switched to.
  const isRenamed = reflog.includes(`Branch: renamed refs/heads/${row.branch} to `);
  return { branch, owns: isRenamed || row.owns === 'nothing' ? row.owns : 'folder' };
}
