import { sessionIdOf, type Caller } from '../../../shared/contract/origin';
import { MAX_WAITING_REPORTS, type AssigneeAction } from '../../../shared/features/relay/model';
import type { taskCommands } from '../../../shared/features/tasks/commands';
import type { Attempt, Task, TaskRecord } from '../../../shared/features/tasks/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Change } from './change';
import type { TaskContext } from './context';
import * as exchange from './exchange';
import { isNamedBy, type ForeignTask } from './foreign-tasks';
import { toTask } from './task-store';
import { captureWork } from './work';

export type AssigneeCommands = Pick<typeof taskCommands, `task.${'show' | 'report' | 'ask' | 'plan' | 'respond'}`>;
type ReportInput = ParsedInputOf<'task.report'>;

interface Naming {
  task: string;
  attempt?: string;
}

/** An assignee's verbs. They are the same for a task of ours and for a foreign one, which another cockpit owns. */
export function assigneeHandlers(context: TaskContext): HandlersFor<AssigneeCommands> {
  const { store, foreignTasks, sessionStore, worktrees, ownWork } = context;

  /** Each cockpit numbers its own tasks, so one ref can mean several. The attempt tells them apart. */
  function foreignFor(caller: Caller, { task, attempt }: Naming): ForeignTask | undefined {
    const sessionId = sessionIdOf(caller) ?? '';
    const theirs = foreignTasks.matching(sessionId, task);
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

  /** `subjectId` is the task's, or its foreign task's. */
  function checkReport(task: TaskRecord, subjectId: string, input: ReportInput): void {
    exchange.checkReport(task, input);
    const isRevised = store.notices.unsent(subjectId).some(({ kind }) => kind === 'revision');
    if (input.state === 'complete' && isRevised && input.revision !== task.revision)
      throw exchange.revisedMeanwhile(task);
  }

  /** Gives the task as it was last received. What the report comes to is for its own cockpit to say. */
  function pass(foreign: ForeignTask, input: Naming, action: AssigneeAction): Task {
    const { id: attempt } = exchange.attemptOf(foreign.copy, foreign.member, input.attempt);
    if (foreignTasks.reports(foreign.id).length >= MAX_WAITING_REPORTS)
      throw new CockpitError(
        'TOO_LARGE',
        `${MAX_WAITING_REPORTS} of your reports wait for the task’s machine. End your turn.`,
      );
    foreignTasks.addReport(foreign, { attempt, received: foreign.received, action });
    return foreign.copy;
  }

  function say(caller: Caller, input: Naming, action: AssigneeAction, verb: (task: TaskRecord) => Change): Task {
    const foreign = foreignFor(caller, input);
    if (foreign) return pass(foreign, input, action);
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
    const cwd = (): string => sessionStore.select(sessionId).cwd;
    const captured = input.state === 'complete' && (await captureWork(worktrees, seen, cwd(), input.summary ?? ''));
    const work = captured && (await ownWork.withProvenance(seen, captured, cwd()));
    const [task, attempt] = check();
    return toTask(
      store.apply(task, work ? exchange.complete(task, attempt, input, work) : exchange.progress(task, attempt, input)),
    );
  }

  async function reportOnForeign(seen: ForeignTask, input: ReportInput): Promise<Task> {
    const { state, summary, evidence } = input;
    const isComplete = state === 'complete';
    function check(): [ForeignTask, Attempt] {
      const foreign = foreignTasks.rows.get(seen.id);
      if (!foreign) throw new CockpitError('TASK_NOT_FOUND', `${input.task} was deleted.`);
      const attempt = exchange.attemptOf(foreign.copy, foreign.member, input.attempt);
      checkReport(foreign.copy, foreign.id, input);
      return [foreign, attempt];
    }
    check();
    const { commit, uncommitted } = isComplete
      ? await captureWork(worktrees, seen.copy, sessionStore.select(seen.sessionId).cwd, summary ?? '')
      : { commit: null, uncommitted: false };
    const [foreign, attempt] = check();
    return store.atOnce(() => {
      const copy = pass(foreign, input, { verb: 'report', state, summary, evidence, commit, uncommitted });
      if (isComplete) store.notices.withdraw(foreign.id, ['revision']);
      return { ...copy, attempt: { ...attempt, state } };
    });
  }

  return {
    'task.show': (input, { caller }) => foreignFor(caller, input)?.copy ?? store.detailOf(store.select(input.task)),
    'task.ask': ({ text, ...input }, { caller }) =>
      say(caller, input, { verb: 'ask', text }, (task) => exchange.ask(task, text)),
    'task.plan': ({ text, ...input }, { caller }) =>
      say(caller, input, { verb: 'plan', text }, () => exchange.submitPlan(text)),
    'task.respond': (input, { caller }) => {
      const copy = foreignFor(caller, input)?.copy;
      // Only to refuse now what the task's own cockpit would refuse later.
      if (copy) exchange.respond(copy, copy.timeline, input);
      const action = { verb: 'respond' as const, comment: input.comment, text: input.text };
      return say(caller, input, action, (task) => exchange.respond(task, store.timeline(task), input));
    },
    'task.report': (input, { caller }) => {
      const foreign = foreignFor(caller, input);
      return foreign ? reportOnForeign(foreign, input) : report(caller, input);
    },
  };
}
