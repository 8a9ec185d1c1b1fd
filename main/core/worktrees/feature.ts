import { worktreeContract } from '../../../shared/features/worktrees/feature';
import { defineFeature } from '../feature';
import { worktreeHandlers } from './handlers';
import { MIGRATIONS } from './migrations';
import { toWorktree, WorktreeStore } from './worktree-store';
import { Worktrees } from './worktrees';

export const worktreeFeature = defineFeature({
  name: 'worktrees',
  contract: worktreeContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, folder, shell, status }) {
    const worktrees = new Worktrees(new WorktreeStore(db, events), folder, shell, clock, status.readOnly !== null);
    return {
      provides: { worktrees },
      services: [worktrees],
      handlers: worktreeHandlers(worktrees),
      snapshot: () => ({ worktrees: worktrees.store.list().map(toWorktree) }),
    };
  },
});
