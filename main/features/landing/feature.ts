import { landingContract } from '../../../shared/features/landing/feature';
import { conversationFeature } from '../../core/conversations/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { workspaceFeature } from '../../core/workspaces/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { toWorktree } from '../../core/worktrees/worktree-store';
import { checkpointFeature } from '../checkpoints/feature';
import { Cleaner } from './cleaner';
import { checkWorktreeMerge, mergeWorktree, usualSquashMessage } from './merge';
import { refreshAfterWork } from './refresh';
import { updateHandlers } from './update-handlers';

/** Takes a worktree's work to its base, and tidies up after it. */
export const landingFeature = defineFeature({
  name: 'landing',
  contract: landingContract,
  create({ events, use }) {
    const { worktrees } = use(worktreeFeature);
    const { workspaces } = use(workspaceFeature);
    const { sessions, sessionStore } = use(sessionFeature);
    const { turns } = use(turnFeature);
    const { resumer } = use(conversationFeature);
    const { asOurs } = use(checkpointFeature);
    const cleaner = new Cleaner(worktrees, sessions, sessionStore);
    const { store } = worktrees;

    return {
      provides: { cleaner },
      services: [{ start: () => refreshAfterWork(worktrees, events) }],
      handlers: {
        ...updateHandlers({ worktrees, sessionStore, turns, resumer, asOurs }),
        'worktree.check-merge': (input) => checkWorktreeMerge(worktrees, input),
        'worktree.squash-message': async ({ worktree }) => ({ message: await usualSquashMessage(worktrees, worktree) }),
        'worktree.merge': (input) => mergeWorktree(worktrees, cleaner, asOurs, input),
        'worktree.remove': async ({ worktree, ...how }) =>
          toWorktree(await cleaner.remove(store.select(worktree), how)),
        'worktree.clean-up': async ({ workspace, only, discard, dryRun = false }) => {
          const workspaceId = workspace && (await workspaces.select(workspace)).id;
          const rows = only?.map((each) => store.select(each)) ?? store.list();
          const chosen = rows.filter((row) => !workspaceId || row.workspaceId === workspaceId);
          return cleaner.removeMerged(chosen, discard, dryRun);
        },
      },
    };
  },
});
