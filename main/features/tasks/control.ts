// The verbs that steer a task. Each is a pure function that gives a change, or throws why not.
import { randomBytes } from 'node:crypto';
import type { SessionId } from '../../../shared/contract/ids';
import { refOf, type Attempt, type TaskRecord } from '../../../shared/features/tasks/model';
import { isInReview, validResult } from '../../../shared/features/tasks/state';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError, type ErrorCode } from '../../../shared/protocol/errors';
import { brief, reviewBrief, revisionNotice } from './briefs';
import {
  ALL_MESSAGES,
  including,
  refsOf,
  refuseAutomation,
  requireOpen,
  voiding,
  type Change,
  type Relatives,
} from './change';

export interface Member {
  id: SessionId;
  /** For the timeline. */
  label: string;
  start?: Attempt['start'];
}

export const shortId = (): string => randomBytes(6).toString('hex');

/** Raises the revision along with a change. */
function revised(task: TaskRecord, change: Change): Change {
  return including(change, { revision: task.revision + 1 });
}

function requireOpenParent({ ancestors: [parent] }: Relatives): void {
  if (parent && parent.status !== 'open')
    throw new CockpitError('TASK_NOT_OPEN', `Its parent ${refOf(parent)} is ${parent.status}. Open that one first.`);
}

const freshStart = (task: TaskRecord): Partial<TaskRecord> => ({
  ...voiding(task, 'Its attempt was replaced'),
  review: null,
  questions: [],
  plan: null,
  held: null,
  stall: null,
});

export function assign(task: TaskRecord, relatives: Relatives, assignee: Member, toMerge: string[] = []): Change {
  requireOpen(task);
  const awaited = relatives.dependencies.filter(({ status }) => status !== 'accepted');
  if (awaited.length > 0) throw new CockpitError('DEPENDENCY_OPEN', `${refsOf(awaited)} must be accepted first.`);
  const attempt = {
    id: shortId(),
    number: task.workers.length + 1,
    sessionId: assignee.id,
    state: 'assigned' as const,
    note: null,
    // What the same session did in an earlier attempt is still this task's work.
    start: task.attempt?.sessionId === assignee.id ? task.attempt.start : assignee.start,
  };
  return revised(task, {
    patch: {
      ...freshStart(task),
      attempt,
      workers: [...task.workers, assignee.id],
      ...(task.goal && { coordinatorId: assignee.id }),
    },
    entry: { kind: 'assign', text: `Attempt ${attempt.number}: ${assignee.label}` },
    withdraws: ALL_MESSAGES,
    messages: [
      {
        sessionId: assignee.id,
        kind: 'brief',
        text: brief({ ...task, revision: task.revision + 1 }, relatives, attempt.id, toMerge),
      },
    ],
  });
}

/** For a step, whose sessions the loop starts. One that is in review keeps its result. */
export function retryStep(task: TaskRecord, profiles: { worker?: string; reviewer?: string }): Change {
  requireOpen(task);
  if (!task.step) throw new Error('Not a step');
  const { worker = task.step.worker, reviewer = task.step.reviewer } = profiles;
  const step = { ...task.step, worker, reviewer, reviewerId: null };
  const reviewOnly = !profiles.worker && validResult(task) !== null && task.review?.verdict !== 'changes';
  const patch = reviewOnly ? { review: null, held: null, stall: null } : { ...freshStart(task), attempt: null };
  return revised(task, {
    patch: { ...patch, step },
    entry: { kind: 'retry', text: reviewOnly ? `With a new ${reviewer} as reviewer` : `With a new ${worker}` },
    withdraws: reviewOnly ? ['review'] : ALL_MESSAGES,
  });
}

type Revision = Omit<ParsedInputOf<'task.revise'>, 'task' | 'revision'>;

export function revise(
  task: TaskRecord,
  relatives: Relatives,
  { note, ...given }: Revision,
  mayReopen: boolean,
): Change {
  if (task.status !== 'accepted' || !mayReopen) requireOpen(task);
  requireOpenParent(relatives);
  const edits = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  ) as Partial<TaskRecord>;
  const changed = Object.keys(edits);
  if (!note && changed.length === 0) throw new CockpitError('INVALID_INPUT', 'Give a note, or the fields to change.');
  const { attempt, goal } = task;
  const next = { ...task, ...edits, revision: task.revision + 1 };
  return revised(task, {
    patch: {
      ...edits,
      ...voiding(task, 'The task was revised'),
      status: 'open',
      held: null,
      merged: null,
      attempt: attempt && { ...attempt, state: 'assigned', note: null },
      goal: goal && { ...goal, split: false },
    },
    entry: {
      kind: 'revise',
      text: [note, changed.length > 0 && `Changed: ${changed.join(', ')}`].filter(Boolean).join('\n\n'),
    },
    withdraws: ['review'],
    messages: attempt
      ? [
          {
            sessionId: attempt.sessionId,
            kind: 'revision',
            text: revisionNotice(next, relatives, note, changed.length > 0),
          },
        ]
      : [],
  });
}

/** A parent's result holds its children's work, and an integration's that of every step. */
export function authorsOf(task: TaskRecord, { descendants, dependencies }: Relatives): string[] {
  const merged = task.kind === 'integration' ? dependencies : [];
  return [task, ...descendants(), ...merged].flatMap(({ workers }) => workers);
}

export function requestReview(task: TaskRecord, relatives: Relatives, reviewer: Member): Change {
  refuseAutomation(task, 'review');
  requireOpen(task);
  const result = validResult(task);
  if (!result) throw new CockpitError('NO_RESULT', `${refOf(task)} has no result to review.`);
  if (authorsOf(task, relatives).includes(reviewer.id))
    throw new CockpitError(
      'OWN_WORK',
      `${reviewer.label} has worked on ${refOf(task)}, so another session must review it.`,
    );
  return revised(task, {
    patch: {
      review: { reviewerId: reviewer.id, resultId: result.id, verdict: null, findings: null },
      step: task.step && { ...task.step, reviewerId: reviewer.id },
      held: null,
    },
    entry: { kind: 'request-review', text: reviewer.label },
    withdraws: ['review'],
    messages: [{ sessionId: reviewer.id, kind: 'review', text: reviewBrief(task, relatives, result) }],
  });
}

/** For a plain task whose review will not come. Its result stands. */
export function dropReview(task: TaskRecord): Change {
  requireOpen(task);
  return revised(task, {
    patch: { review: null, stall: null },
    entry: { kind: 'retry', text: 'Its review was withdrawn.' },
    withdraws: ['review'],
  });
}

export function setPaused(task: TaskRecord, paused: boolean): Change {
  requireOpen(task);
  if (task.paused === paused)
    throw new CockpitError('TASK_STATE', `${refOf(task)} is ${paused ? 'already' : 'not'} paused.`);
  return revised(task, { patch: { paused }, entry: { kind: paused ? 'pause' : 'resume', text: '' } });
}

/** `along` is the entry of the parent's closing, when it goes with that. */
export function close(task: TaskRecord, text: string, along?: string): Change {
  requireOpen(task);
  return revised(task, {
    patch: { status: 'closed', stall: null },
    entry: { id: shortId(), kind: 'close', text, replyTo: along },
  });
}

export function reopen(task: TaskRecord, relatives: Relatives): Change {
  if (task.status !== 'closed') {
    const advice = task.status === 'accepted' ? ' The operator’s revision reopens it.' : '';
    throw new CockpitError('TASK_STATE', `${refOf(task)} is ${task.status}, not closed.${advice}`);
  }
  requireOpenParent(relatives);
  return revised(task, { patch: { status: 'open' }, entry: { kind: 'reopen', text: '' } });
}

export function accept(
  task: TaskRecord,
  { children }: Relatives,
  resultId: string,
  commit: string | undefined,
): Change {
  refuseAutomation(task, 'acceptance');
  requireOpen(task);
  const { result } = task;
  const refusal = (code: ErrorCode, why: string): CockpitError =>
    new CockpitError(code, `${refOf(task)} was not accepted. ${why}.`);
  if (!result) throw refusal('NO_RESULT', 'It has no result');
  if (result.id !== resultId) throw refusal('RESULT_NOT_LATEST', `Its latest result is ${result.id}`);
  if (result.voided) throw refusal('REVISION_OPEN', `${result.voided}, so it needs a new result`);
  if (commit ? !result.commit?.startsWith(commit) : result.commit)
    throw refusal(
      'RESULT_NOT_LATEST',
      `That result has ${result.commit ? `the commit ${result.commit}` : 'no commit'}`,
    );
  if (task.questions.length > 0) throw refusal('QUESTION_OPEN', 'Answer its question first');
  if (isInReview(task)) throw refusal('REVIEW_OPEN', 'Its review has no verdict yet. Retrying withdraws it');
  const open = children.filter(({ status }) => status === 'open');
  if (open.length > 0) throw refusal('CHILD_OPEN', `Accept or close ${refsOf(open)} first`);
  return revised(task, {
    patch: { status: 'accepted', held: null, stall: null, paused: false },
    entry: { kind: 'accept', text: result.commit ? `Commit ${result.commit}` : '', replyTo: result.id },
    withdraws: ALL_MESSAGES,
  });
}

export function configure(task: TaskRecord, patch: Partial<TaskRecord>, text: string): Change {
  requireOpen(task);
  return revised(task, { patch, entry: { kind: 'configure', text } });
}
