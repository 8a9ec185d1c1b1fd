import { sessionIdOf, type Caller } from '../../../shared/contract/origin';
import { MAX_WAITING_REPORTS, type Deed } from '../../../shared/features/relay/model';
import type { taskCommands } from '../../../shared/features/tasks/commands';
import type { Attempt, Task, TaskRecord } from '../../../shared/features/tasks/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Change } from './change';
import * as exchange from './exchange';
import { isNamedBy, type Guest, type GuestStore } from './guest-store';
import type { OwnWork } from './own-work';
import { toTask, type TaskStore } from './task-store';
import { captureWork } from './work';

interface Context {
  store: TaskStore;
  guests: GuestStore;
  sessionStore: SessionStore;
  worktrees: Worktrees;
  ownWork: OwnWork;
}

export type AssigneeCommands = Pick<typeof taskCommands, `task.${'show' | 'report' | 'ask' | 'plan' | 'respond'}`>;
type ReportInput = ParsedInputOf<'task.report'>;

interface Naming {
  task: string;
  attempt?: string;
}

/** An assignee's verbs. They are the same for a task of ours and for a guest, which another cockpit keeps. */
export function assigneeHandlers({
  store,
  guests,
  sessionStore,
  worktrees,
  ownWork,
}: Context): HandlersFor<AssigneeCommands> {
  /** Each cockpit numbers its own tasks, so one ref can mean several. The attempt tells them apart. */
  function guestFor(caller: Caller, { task, attempt }: Naming): Guest | undefined {
    const sessionId = sessionIdOf(caller) ?? '';
    const theirs = guests.matching(sessionId, task);
    if (theirs.length === 0) return undefined;
    const ours = store
      .list({ status: 'open' })
      .map(toTask)
      .filter(
        (each) =>
          isNamedBy(each, task) && [...each.workers, each.review?.reviewerId, each.coordinatorId].includes(sessionId),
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

  function ownAttempt(caller: Caller, input: Naming): [TaskRecord, Attempt] {
    const task = store.select(input.task);
    return [task, exchange.attemptOf(task, sessionIdOf(caller) ?? '', input.attempt)];
  }

  /** `subjectId` is the task's, or its guest's. */
  function checkReport(task: TaskRecord, subjectId: string, input: ReportInput): void {
    exchange.checkReport(task, input);
    const isRevised = store.notices.unsent(subjectId).some(({ kind }) => kind === 'revision');
    if (input.state === 'complete' && isRevised && input.revision !== task.revision)
      throw exchange.revisedMeanwhile(task);
  }

  /** Gives the task as it was last heard of. What the report comes to is for its own cockpit to say. */
  function pass(guest: Guest, input: Naming, deed: Deed): Task {
    const { id: attempt } = exchange.attemptOf(guest.copy, guest.member, input.attempt);
    if (guests.reports(guest.id).length >= MAX_WAITING_REPORTS)
      throw new CockpitError(
        'TOO_LARGE',
        `${MAX_WAITING_REPORTS} of your reports wait for the task’s machine. End your turn.`,
      );
    guests.addReport(guest, { attempt, heard: guest.heard, deed });
    return guest.copy;
  }

  function say(caller: Caller, input: Naming, deed: Deed, verb: (task: TaskRecord) => Change): Task {
    const guest = guestFor(caller, input);
    if (guest) return pass(guest, input, deed);
    const [task] = ownAttempt(caller, input);
    return toTask(store.apply(task, verb(task)));
  }

  async function report(caller: Caller, input: ReportInput): Promise<Task> {
    function check(): [TaskRecord, Attempt] {
      const [task, attempt] = ownAttempt(caller, input);
      checkReport(task, task.id, input);
      return [task, attempt];
    }
    const [seen, { sessionId }] = check();
    const captured =
      input.state === 'complete' &&
      (await captureWork(worktrees, seen, sessionStore.select(sessionId).cwd, input.summary ?? ''));
    const work = captured && (await ownWork.withProvenance(seen, captured));
    const [task, attempt] = check();
    return toTask(
      store.apply(task, work ? exchange.complete(task, attempt, input, work) : exchange.progress(task, attempt, input)),
    );
  }

  async function reportAsGuest(seen: Guest, input: ReportInput): Promise<Task> {
    const { state, summary, evidence } = input;
    const isComplete = state === 'complete';
    function check(): [Guest, Attempt] {
      const guest = guests.rows.get(seen.id);
      if (!guest) throw new CockpitError('TASK_NOT_FOUND', `${input.task} was deleted.`);
      const attempt = exchange.attemptOf(guest.copy, guest.member, input.attempt);
      checkReport(guest.copy, guest.id, input);
      return [guest, attempt];
    }
    check();
    const { commit, uncommitted } = isComplete
      ? await captureWork(worktrees, seen.copy, sessionStore.select(seen.sessionId).cwd, summary ?? '')
      : { commit: null, uncommitted: false };
    const [guest, attempt] = check();
    return store.atOnce(() => {
      const copy = pass(guest, input, { verb: 'report', state, summary, evidence, commit, uncommitted });
      if (isComplete) store.notices.withdraw(guest.id, ['revision']);
      return { ...copy, attempt: { ...attempt, state } };
    });
  }

  return {
    'task.show': (input, { caller }) => guestFor(caller, input)?.copy ?? store.detailOf(store.select(input.task)),
    'task.ask': ({ text, ...input }, { caller }) =>
      say(caller, input, { verb: 'ask', text }, (task) => exchange.ask(task, text)),
    'task.plan': ({ text, ...input }, { caller }) =>
      say(caller, input, { verb: 'plan', text }, () => exchange.submitPlan(text)),
    'task.respond': (input, { caller }) => {
      const copy = guestFor(caller, input)?.copy;
      // Only to refuse now what the task's own cockpit would refuse later.
      if (copy) exchange.respond(copy, copy.timeline, input);
      const deed = { verb: 'respond' as const, comment: input.comment, text: input.text };
      return say(caller, input, deed, (task) => exchange.respond(task, store.timeline(task), input));
    },
    'task.report': (input, { caller }) => {
      const guest = guestFor(caller, input);
      return guest ? reportAsGuest(guest, input) : report(caller, input);
    },
  };
}
