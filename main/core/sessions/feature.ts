import { isDeepStrictEqual } from 'node:util';
import { sessionOf } from '../../../shared/features/preferences/panels';
import { sessionContract } from '../../../shared/features/sessions/feature';
import { isRunning } from '../../../shared/features/sessions/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { isWithin } from '../../foundation/files/files';
import { AdoptedPanes } from '../../terminals/tmux/adopted-panes';
import { agentFeature } from '../agents/feature';
import { draftFeature } from '../drafts/feature';
import { defineFeature } from '../feature';
import { preferenceFeature } from '../preferences/feature';
import { workspaceFeature } from '../workspaces/feature';
import { worktreeFeature } from '../worktrees/feature';
import { forSession } from '../worktrees/worktree-store';
import { sessionHandlers } from './handlers';
import { Launcher } from './launcher';
import { MIGRATIONS } from './migrations';
import { Retention } from './retention';
import { toSession } from './session-row';
import { SessionStore } from './session-store';
import { Sessions } from './sessions';

export const sessionFeature = defineFeature({
  name: 'sessions',
  contract: sessionContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, environment, folder, terminals, use }) {
    const { agents, health } = use(agentFeature);
    const { preferences } = use(preferenceFeature);
    const { workspaces } = use(workspaceFeature);
    const { worktrees } = use(worktreeFeature);
    const store = new SessionStore(db, events, clock);
    const adoptedPanes = new AdoptedPanes(environment);
    const sessions = new Sessions(store, terminals, adoptedPanes, folder);
    const launcher = new Launcher({
      store,
      sessions,
      events,
      clock,
      workspaces,
      worktrees,
      agents,
      health,
      terminals,
      folder,
    });
    const retention = new Retention(sessions, store, preferences, events, clock);

    use(draftFeature).drafts.addOwners((id) => store.find(id) !== undefined);
    workspaces.changes.on('regroup', (workspaceOf) => store.regroup(workspaceOf));
    preferences.changes.on('asked', ({ retentionDays = 0, deleteSessions }) =>
      retention.checkChange(retentionDays, deleteSessions),
    );
    worktrees.store.changes.on('saved', (worktree) => {
      const now = forSession(worktree);
      for (const { id, worktree: before } of store.inWorktree(worktree.id))
        if (!isDeepStrictEqual(before, now)) store.update(id, { worktree: now });
    });
    worktrees.store.changes.on('adopted', (worktree) => {
      for (const { id, cwd } of store.list())
        if (isWithin(worktree.path, cwd) && worktrees.store.holding(cwd)?.id === worktree.id)
          store.update(id, { worktree: forSession(worktree) });
    });
    worktrees.store.changes.on('removing', ({ id }) => {
      const users = store
        .inWorktree(id)
        .filter(isRunning)
        .map(({ number }) => `@${number}`);
      if (users.length > 0)
        throw new CockpitError('WORKTREE_IN_USE', `Stop the sessions in it first: ${users.join(', ')}.`);
    });

    return {
      provides: { sessionStore: store, sessions, launcher, adoptedPanes },
      services: [{ restore: () => launcher.recordOrphans() }, sessions, retention],
      handlers: sessionHandlers(sessions, store, launcher),
      snapshot: ({ archived, sessionIds }) => ({
        sessions: archived
          ? store.list()
          : store.current([...preferences.get().layout.panels.map(sessionOf), ...sessionIds]).map(toSession),
      }),
    };
  },
});
