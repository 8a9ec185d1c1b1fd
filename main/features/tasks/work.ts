import { refOf, type TaskRecord } from '../../../shared/features/tasks/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { commitAll } from '../../foundation/git/commit';
import type { Work } from './exchange';

/** What a result stands for. In a worktree of ours the changes are committed; the user's own checkout is only read. */
export async function captureWork(worktrees: Worktrees, task: TaskRecord, cwd: string, summary: string): Promise<Work> {
  if (task.kind === 'read-only') return { commit: null, uncommitted: false, worktreeId: null };
  const worktree = worktrees.store.holding(cwd);
  if (!worktree) {
    const git = worktrees.git(cwd);
    const commit = await git.head();
    return { commit, uncommitted: commit !== null && (await git.uncommitted()).length > 0, worktreeId: null };
  }
  return worktrees.oneAtATime(worktree, async () => {
    const git = (await worktrees.openOnBranch(worktree, 'merge')).withoutHooks();
    const commit = (await commitAll(git, `${task.title}\n\n${summary}`)) ?? (await git.run(['rev-parse', 'HEAD']));
    for (const needed of task.step?.builtOn ?? []) {
      if (!(await git.contains(commit, needed)))
        throw new CockpitError(
          'DEPENDENCY_MISSING',
          `${refOf(task)} builds on commit ${needed}. Merge it, then report again.`,
        );
    }
    return { commit, uncommitted: false, worktreeId: worktree.id };
  });
}
