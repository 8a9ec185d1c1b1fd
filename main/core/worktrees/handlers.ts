import type { worktreeCommands } from '../../../shared/features/worktrees/feature';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HandlersFor } from '../../foundation/api/handlers';
import { baseUnder, resolveBase } from './start-point';
import { toWorktree, type WorktreeRow } from './worktree-store';
import type { Worktrees } from './worktrees';

export function worktreeHandlers(worktrees: Worktrees): HandlersFor<typeof worktreeCommands> {
  const { store } = worktrees;
  const fresh = async (row: WorktreeRow): Promise<WorktreeRow> => (await worktrees.refresh(row.id)) ?? row;

  return {
    'worktree.list': async () => {
      const all: Worktree[] = [];
      for (const row of store.list()) all.push(toWorktree(await fresh(row)));
      return all;
    },
    'worktree.show': async ({ worktree, ifMerged }) => {
      const row = await fresh(store.select(worktree));
      return { ...toWorktree(row), losses: await worktrees.losses(row, ifMerged) };
    },
    'worktree.refresh': async ({ worktree }) => toWorktree(await fresh(store.select(worktree))),
    'worktree.set-base': async ({ worktree, base: name }) => {
      const row = store.select(worktree);
      const git = await worktrees.open(row);
      const base = await baseUnder(git, await resolveBase(git, name), row.branch, 'HEAD');
      if (!base.baseBranch)
        throw new CockpitError('INVALID_BRANCH', `"${name}" is not another branch that shares its history.`);
      return toWorktree(await fresh(store.update(row.id, { ...base, mergedHead: null, mergedAs: null })));
    },
  };
}
