import type { cockpitCommands } from '../../shared/commands/cockpit';
import type { HandlersFor } from '../api/handlers';
import { toApproval } from '../approvals/approval-row';
import { diskWarning } from '../system/disk';
import { type TaskStore, toTask } from '../tasks/task-store';
import { toWorktree } from '../worktrees/worktree-store';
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
