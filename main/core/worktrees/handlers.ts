import type { worktreeCommands } from '../../../shared/features/worktrees/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HandlersFor } from '../../foundation/api/handlers';
import { mergeInto } from '../../foundation/git/merge';
import { committedWork } from './committed-work';
import { toWorktree } from './worktree-store';
import type { Worktrees } from './worktrees';

export function worktreeHandlers(worktrees: Worktrees): HandlersFor<typeof worktreeCommands> {
  const { store } = worktrees;

  return {
    'worktree.list': async () => (await worktrees.checkAll()).map(toWorktree),
    'worktree.show': async ({ worktree }) => {
      const row = await worktrees.check(store.select(worktree));
      return { ...toWorktree(row), losses: await worktrees.losses(row) };
    },
    'worktree.merge': ({ worktree, commit: seen = '', fingerprint }) =>
      worktrees.oneAtATime(store.select(worktree), async () => {
        const row = store.select(worktree);
        const { git, head, baseBranch } = await committedWork(worktrees, row, fingerprint);
        if (!head.startsWith(seen))
          throw new CockpitError('COMMIT_CHANGED', `${row.branch} has a newer commit. Look at it, then merge again.`);
        return { branch: baseBranch, commit: await mergeInto(git, baseBranch, head, `Merge branch '${row.branch}'`) };
      }),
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
