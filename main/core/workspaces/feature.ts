import { workspaceContract } from '../../../shared/features/workspaces/feature';
import { agentFeature } from '../agents/feature';
import { draftFeature } from '../drafts/feature';
import { defineFeature } from '../feature';
import { worktreeFeature } from '../worktrees/feature';
import { workspaceHandlers } from './handlers';
import { MIGRATIONS } from './migrations';
import { OwnWorktrees } from './own-worktrees';
import { Workspaces } from './workspaces';

export const workspaceFeature = defineFeature({
  name: 'workspaces',
  contract: workspaceContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, environment, status, use }) {
    const { worktrees } = use(worktreeFeature);
    const workspaces = new Workspaces(db, events, worktrees.store, environment, clock);
    const ownWorktrees = new OwnWorktrees(workspaces, worktrees, clock);
    use(draftFeature).drafts.addOwners((id) => workspaces.list().some((workspace) => workspace.id === id));
    return {
      provides: { workspaces },
      services: [workspaces],
      handlers: workspaceHandlers(
        workspaces,
        ownWorktrees,
        worktrees,
        use(agentFeature).agents,
        status.readOnly !== null,
      ),
      snapshot: () => ({ workspaces: workspaces.list() }),
    };
  },
});
