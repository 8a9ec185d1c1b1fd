// The side of the assignee's host. It keeps a copy of the task, and gives out the assignee's reports.
import type { assigneeHostCommands } from '../../../shared/features/relay/feature';
import { RECEIVED_ALL, shortStall } from '../../../shared/features/relay/model';
import type { SessionStore } from '../../core/sessions/session-store';
import type { TurnStore } from '../../core/turns/turn-store';
import { foreignTaskId, type ForeignTasks } from '../../features/tasks/foreign-tasks';
import { selectMember } from '../../features/tasks/select';
import { awaitedSession, SESSION_DELETED, stallOfSession } from '../../features/tasks/stalls';
import type { TaskStore } from '../../features/tasks/task-store';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';

interface Context {
  foreignTasks: ForeignTasks;
  store: TaskStore;
  events: EventLog;
  sessionStore: SessionStore;
  turnStore: TurnStore;
}

export function assigneeHostHandlers(context: Context): HandlersFor<typeof assigneeHostCommands> {
  const { foreignTasks, events, sessionStore, turnStore } = context;
  const { notices } = context.store;

  return {
    'relay.member': ({ session }) => {
      const { id, workspaceId, cwd } = sessionStore.select(session);
      return { ...selectMember(sessionStore, workspaceId, id), cwd };
    },

    'relay.reports': ({ task, session }) => {
      const cwd = sessionStore.find(session)?.cwd;
      if (!cwd) return { cwd: '', received: RECEIVED_ALL, stall: SESSION_DELETED, reports: [] };
      const foreign = foreignTasks.rows.get(foreignTaskId(task, session));
      if (!foreign) return { cwd, received: 0, stall: null, reports: [] };
      const reports = foreignTasks.reports(foreign.id);
      const isAwaited = reports.length === 0 && awaitedSession(foreign.copy) === foreign.member;
      const stall = isAwaited
        ? stallOfSession({ ...foreign.copy, id: foreign.id }, session, notices, sessionStore, turnStore)
        : null;
      return { cwd, received: foreign.received, stall: shortStall(stall), reports };
    },

    'relay.deliver': ({ task, session: sessionId, member, copy, messages, taken }) =>
      events.commit(() => {
        const id = foreignTaskId(task, sessionId);
        const before = foreignTasks.rows.get(id);
        if (!copy || !sessionStore.find(sessionId)) {
          notices.withdraw(id);
          foreignTasks.rows.delete(id);
          return {};
        }
        if (before?.copy.attempt?.id !== copy.attempt?.id || copy.status === 'accepted') notices.withdraw(id);
        const fresh = messages.filter(({ seq }) => seq > (before?.received ?? 0));
        const row = { id, sessionId, member, copy, received: fresh.at(-1)?.seq ?? before?.received ?? 0 };
        if (before) foreignTasks.rows.update(id, row);
        else foreignTasks.rows.insert(row);
        const isHeld = copy.status !== 'open' || copy.paused;
        notices.setHeld(id, isHeld);
        for (const { kind, text } of fresh) notices.add(id, { sessionId, kind, text }, isHeld);
        foreignTasks.dropReports(id, taken);
        return {};
      }),
  };
}
