import type { worktreeCommands } from '../../../shared/features/worktrees/feature';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HandlersFor } from '../../foundation/api/handlers';
import { withAllStaged } from '../../foundation/git/changes';
import type { Git } from '../../foundation/git/git';
import { mergeInto } from '../../foundation/git/merge';
import { forkPoint, requireBaseBranch } from './base';
import { openPullRequest } from './pull-request';
import { requireShown } from './shown';
import { toWorktree, type WorktreeRow } from './worktree-store';
import type { Worktrees } from './worktrees';

export function worktreeHandlers(worktrees: Worktrees): HandlersFor<typeof worktreeCommands> {
  const { store } = worktrees;

  /** What is not committed would silently be left behind. */
  async function committedWork(
    worktree: WorktreeRow,
    seen?: string,
  ): Promise<{ git: Git; head: string; baseBranch: string }> {
    const baseBranch = requireBaseBranch(worktree);
    const git = await worktrees.openOnBranch(worktree);
    const head = await withAllStaged(git, (staged) => requireShown(staged, worktree, seen));
    const files = await git.uncommitted();
    if (files.length > 0)
      throw new CockpitError('UNCOMMITTED_CHANGES', `Commit its changes first: ${listed(files)}`, { files });
    if ((await forkPoint(git, worktree, head)) === head)
      throw new CockpitError('NOTHING_TO_MERGE', `${baseBranch} already has every commit of ${worktree.branch}.`);
    return { git, head, baseBranch };
  }

  return {
    'worktree.list': async () => (await worktrees.checkAll()).map(toWorktree),
    'worktree.show': async ({ worktree }) => {
      const row = await worktrees.check(store.select(worktree));
      return { ...toWorktree(row), losses: await worktrees.losses(row) };
    },
    'worktree.merge': ({ worktree, commit: seen = '', fingerprint }) =>
      worktrees.oneAtATime(async () => {
        const row = store.select(worktree);
        const { git, head, baseBranch } = await committedWork(row, fingerprint);
        if (!head.startsWith(seen))
          throw new CockpitError('COMMIT_CHANGED', `${row.branch} has a newer commit. Look at it, then merge again.`);
        return { branch: baseBranch, commit: await mergeInto(git, baseBranch, head, `Merge branch '${row.branch}'`) };
      }),
    'worktree.pr': async (input) => {
      const row = store.select(input.worktree);
      const { git, head, baseBranch } = await committedWork(row, input.fingerprint);
      const url = await openPullRequest(git, { ...row, baseBranch, head }, input);
      store.update(row.id, { pullRequest: url });
      return { url };
    },
    'worktree.remove': async ({ worktree, discard, keepFiles }) => {
      const row = store.select(worktree);
      function checkUnused(): void {
        store.changes.emit('removing', row);
        if (row.state === 'preparing' && !row.problem)
          throw new CockpitError('WORKTREE_IN_USE', 'It is still being set up.');
      }
      checkUnused();
      return toWorktree(
        keepFiles
          ? store.update(row.id, { state: 'removed', problem: 'Wheelhouse no longer looks after it.' })
          : await worktrees.remove(row, discard, checkUnused),
      );
    },
  };
}
