// The side of the assignee's host. It verifies who reports, and keeps the reports until a relay has passed them on.
import { CockpitError } from '../../../shared/contract/errors';
import type { guestCommands } from '../../../shared/features/relay/commands';
import { HEARD_ALL, MAX_STALL_LENGTH, MAX_WAITING_REPORTS, type Deed } from '../../../shared/features/relay/model';
import type { taskCommands } from '../../../shared/features/tasks/commands';
import type { Attempt, Task } from '../../../shared/features/tasks/model';
import type { SessionStore } from '../../core/sessions/session-store';
import type { TurnStore } from '../../core/turns/turn-store';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { Access } from '../../features/tasks/access';
import * as exchange from '../../features/tasks/exchange';
import { awaitedSession, stallOfSession } from '../../features/tasks/stalls';
import { toTask, type TaskStore } from '../../features/tasks/task-store';
import { captureWork } from '../../features/tasks/work';
import { sessionIdOf, type Caller, type HandlersFor } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';
import { guestId, type Guest, type GuestStore } from './guest-store';

export interface GuestContext {
  guests: GuestStore;
  store: TaskStore;
  events: EventLog;
  sessionStore: SessionStore;
  turnStore: TurnStore;
  worktrees: Worktrees;
}

export function guestHandlers(context: GuestContext, access: Access): HandlersFor<typeof guestCommands> {
  const { guests, events, sessionStore, turnStore } = context;
  const { outbox } = context.store;

  return {
    'relay.member': ({ session }) => {
      const { id, workspaceId, cwd } = sessionStore.select(session);
      return { ...access.member(workspaceId, id), cwd };
    },

    'relay.reports': ({ task, session }) => {
      const cwd = sessionStore.find(session)?.cwd;
      if (!cwd) return { cwd: '', heard: HEARD_ALL, stalled: 'Its session was deleted.', reports: [] };
      const guest = guests.rows.get(guestId(task, session));
      if (!guest) return { cwd, heard: 0, stalled: null, reports: [] };
      const reports = guests.reports(guest.id);
      const isAwaited = reports.length === 0 && awaitedSession(guest.copy) === guest.member;
      const stall =
        isAwaited && stallOfSession({ ...guest.copy, id: guest.id }, session, outbox, sessionStore, turnStore);
      return { cwd, heard: guest.heard, stalled: stall ? stall.slice(0, MAX_STALL_LENGTH) : null, reports };
    },

    'relay.deliver': ({ task, session: sessionId, member, copy, messages, taken }) =>
      events.commit(() => {
        const id = guestId(task, sessionId);
        const before = guests.rows.get(id);
        if (!copy || !sessionStore.find(sessionId)) {
          outbox.forget(id);
          guests.rows.delete(id);
          return {};
        }
        if (before?.copy.attempt?.id !== copy.attempt?.id || copy.status === 'accepted') outbox.withdraw(id);
        const fresh = messages.filter(({ seq }) => seq > (before?.heard ?? 0));
        const row = { id, sessionId, member, copy, heard: fresh.at(-1)?.seq ?? before?.heard ?? 0 };
        if (before) guests.rows.update(id, row);
        else guests.rows.insert(row);
        for (const { kind, text } of fresh) outbox.add(id, { sessionId, kind, text });
        outbox.setHeld(id, copy.status !== 'open' || copy.paused);
        guests.dropReports(id, taken);
        return {};
      }),
  };
}

type AssigneeVerbs = Pick<typeof taskCommands, `task.${'show' | 'report' | 'ask' | 'plan' | 'respond'}`>;
interface Naming {
  task: string;
  attempt?: string;
}

/** Lets an assignee use the same verbs on a task that is kept elsewhere as on one of ours. */
export function guestVerbs(context: GuestContext, own: HandlersFor<AssigneeVerbs>): HandlersFor<AssigneeVerbs> {
  const { guests, store, sessionStore, worktrees } = context;

  /** Each cockpit numbers its own tasks, so one ref can mean several. The attempt tells them apart. */
  function guestFor(caller: Caller, { task, attempt }: Naming): Guest | undefined {
    const sessionId = sessionIdOf(caller) ?? '';
    const isMeant = ({ id, ref }: Task): boolean =>
      [id, ref].includes(task.trim()) || ref === task.trim().toUpperCase();
    const theirs = guests.of(sessionId).filter(({ copy }) => isMeant(copy));
    if (theirs.length === 0) return undefined;
    const ours = store
      .list({ status: 'open' })
      .map(toTask)
      .filter(
        (each) => isMeant(each) && [...each.workers, each.review?.reviewerId, each.coordinatorId].includes(sessionId),
      );
    const all = [...theirs.map(({ copy }) => copy), ...ours];
    const exact = all.filter((each) => attempt !== undefined && each.attempt?.id === attempt);
    const past = theirs.filter(({ copy, member }) => copy.status !== 'open' || copy.attempt?.sessionId !== member);
    const current = all.filter((each) => past.every(({ copy }) => copy !== each));
    const [meant, other] = [exact, current, all].find((some) => some.length > 0) ?? [];
    if (!other) return theirs.find(({ copy }) => copy === meant);
    const ids = all.map(({ id, title }) => `${id} ("${title}")`).join(', ');
    throw new CockpitError('TASK_AMBIGUOUS', `Several of your tasks are called ${task}. Use the id: ${ids}`);
  }

  const attemptOf = ({ copy, member }: Guest, input: Naming): Attempt =>
    exchange.attemptOf(copy, member, input.attempt);

  /** Gives the task as it was last heard of. What the report comes to is for its own cockpit to say. */
  function pass(guest: Guest, input: Naming, deed: Deed): Task {
    const { id: attempt } = attemptOf(guest, input);
    if (guests.reports(guest.id).length >= MAX_WAITING_REPORTS)
      throw new CockpitError(
        'TOO_LARGE',
        `${MAX_WAITING_REPORTS} of your reports wait for the task’s machine. End your turn.`,
      );
    guests.addReport(guest, { attempt, heard: guest.heard, deed });
    return guest.copy;
  }

  return {
    'task.show': (input, call) => guestFor(call.caller, input)?.copy ?? own['task.show'](input, call),
    'task.ask': (input, call) => {
      const guest = guestFor(call.caller, input);
      return guest ? pass(guest, input, { verb: 'ask', text: input.text }) : own['task.ask'](input, call);
    },
    'task.plan': (input, call) => {
      const guest = guestFor(call.caller, input);
      return guest ? pass(guest, input, { verb: 'plan', text: input.text }) : own['task.plan'](input, call);
    },
    'task.respond': (input, call) => {
      const guest = guestFor(call.caller, input);
      if (!guest) return own['task.respond'](input, call);
      exchange.respond(guest.copy, guest.copy.timeline, input);
      return pass(guest, input, { verb: 'respond', comment: input.comment, text: input.text });
    },
    'task.report': async (input, call) => {
      const seen = guestFor(call.caller, input);
      if (!seen) return own['task.report'](input, call);
      const { state, summary, evidence } = input;
      const isComplete = state === 'complete';
      function check(): [Guest, Attempt] {
        const guest = seen && guests.rows.get(seen.id);
        if (!guest) throw new CockpitError('TASK_NOT_FOUND', `${input.task} was deleted.`);
        const attempt = attemptOf(guest, input);
        exchange.checkReport(guest.copy, input);
        const isRevised = store.outbox.unsent(guest.id).some(({ kind }) => kind === 'revision');
        if (isComplete && isRevised && input.revision !== guest.copy.revision)
          throw exchange.revisedMeanwhile(guest.copy);
        return [guest, attempt];
      }
      check();
      const { commit, uncommitted } = isComplete
        ? await captureWork(worktrees, seen.copy, sessionStore.select(seen.sessionId).cwd, summary ?? '')
        : { commit: null, uncommitted: false };
      const [guest, attempt] = check();
      return store.atOnce(() => {
        const copy = pass(guest, input, { verb: 'report', state, summary, evidence, commit, uncommitted });
        if (isComplete) store.outbox.withdraw(guest.id, ['revision']);
        return { ...copy, attempt: { ...attempt, state } };
      });
    },
  };
}
