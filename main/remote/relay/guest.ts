// The side of the assignee's host. It keeps a copy of the task, and gives out the assignee's reports.
import type { guestCommands } from '../../../shared/features/relay/feature';
import { HEARD_ALL, shortStall } from '../../../shared/features/relay/model';
import type { SessionStore } from '../../core/sessions/session-store';
import type { TurnStore } from '../../core/turns/turn-store';
import { guestId, type GuestStore } from '../../features/tasks/guest-store';
import { selectMember } from '../../features/tasks/select';
import { awaitedSession, SESSION_DELETED, stallOfSession } from '../../features/tasks/stalls';
import type { TaskStore } from '../../features/tasks/task-store';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';

export interface GuestContext {
  guests: GuestStore;
  store: TaskStore;
  events: EventLog;
  sessionStore: SessionStore;
  turnStore: TurnStore;
}

export function guestHandlers(context: GuestContext): HandlersFor<typeof guestCommands> {
  const { guests, events, sessionStore, turnStore } = context;
  const { notices } = context.store;

  return {
    'relay.member': ({ session }) => {
      const { id, workspaceId, cwd } = sessionStore.select(session);
      return { ...selectMember(sessionStore, workspaceId, id), cwd };
    },

    'relay.reports': ({ task, session }) => {
      const cwd = sessionStore.find(session)?.cwd;
      if (!cwd) return { cwd: '', heard: HEARD_ALL, stall: SESSION_DELETED, reports: [] };
      const guest = guests.rows.get(guestId(task, session));
      if (!guest) return { cwd, heard: 0, stall: null, reports: [] };
      const reports = guests.reports(guest.id);
      const isAwaited = reports.length === 0 && awaitedSession(guest.copy) === guest.member;
      const stall = isAwaited
        ? stallOfSession({ ...guest.copy, id: guest.id }, session, notices, sessionStore, turnStore)
        : null;
      return { cwd, heard: guest.heard, stall: shortStall(stall), reports };
    },

    'relay.deliver': ({ task, session: sessionId, member, copy, messages, taken }) =>
      events.commit(() => {
        const id = guestId(task, sessionId);
        const before = guests.rows.get(id);
        if (!copy || !sessionStore.find(sessionId)) {
          notices.withdraw(id);
          guests.rows.delete(id);
          return {};
        }
        if (before?.copy.attempt?.id !== copy.attempt?.id || copy.status === 'accepted') notices.withdraw(id);
        const fresh = messages.filter(({ seq }) => seq > (before?.heard ?? 0));
        const row = { id, sessionId, member, copy, heard: fresh.at(-1)?.seq ?? before?.heard ?? 0 };
        if (before) guests.rows.update(id, row);
        else guests.rows.insert(row);
        const isHeld = copy.status !== 'open' || copy.paused;
        notices.setHeld(id, isHeld);
        for (const { kind, text } of fresh) notices.add(id, { sessionId, kind, text }, isHeld);
        guests.dropReports(id, taken);
        return {};
      }),
  };
}
