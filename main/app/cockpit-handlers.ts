import type { cockpitCommands } from '../../shared/features/cockpit/commands';
import { toApproval } from '../core/approvals/approval-row';
import { toWorktree } from '../core/worktrees/worktree-store';
import { toTask, type TaskStore } from '../features/tasks/task-store';
import type { HandlersFor } from '../foundation/api/handlers';
import { diskWarning } from '../foundation/files/disk';
import type { Core } from './core';

export function cockpitHandlers(core: Core, taskStore: TaskStore): HandlersFor<typeof cockpitCommands> {
  const { events, workspaces, approvalStore, turnStore, rules, worktreeStore } = core;
  const { preferences, sessionStore, agents } = core;
  return {
    status: (_input, { caller }) => ({
      ...core.status(),
      diskFull: diskWarning(core.folder.home),
      ...(caller.kind !== 'operator' && { url: undefined }),
    }),
    snapshot: ({ archived }) => {
      const parts = {
        seq: events.lastSeq,
        workspaces: workspaces.list(),
        approvals: [...approvalStore.recentlySettled(), ...approvalStore.unsettled()].map(toApproval),
        turns: turnStore.open().map((row) => turnStore.toTurn(row)),
        rules: rules.list(),
        tasks: taskStore.list({ status: 'open' }).map(toTask),
        worktrees: worktreeStore.list().map(toWorktree),
        preferences: preferences.get(),
      };
      const named = [...parts.preferences.layout.panels, ...parts.approvals.map(({ sessionId }) => sessionId)];
      return { ...parts, sessions: archived ? sessionStore.list() : sessionStore.current(named) };
    },
    'events.follow': ({ after }, { peer }) => {
      let latest = after;
      const stop = events.follow(after, (logged) => {
        const previous = latest;
        latest = logged.seq;
        peer.send({ type: 'event', ...logged, previous });
      });
      peer.closed.addEventListener('abort', stop);
      return {};
    },
    'preferences.show': () => preferences.get(),
    'preferences.set': async ({ deleteSessions, ...changes }) => {
      if (changes.launchAgent) await agents.choose(changes.launchAgent);
      if (changes.retentionDays) core.retention.checkChange(changes.retentionDays, deleteSessions);
      return preferences.set(changes);
    },
  };
}
