// What assignees and reviewers say, and the replies to it. Pure functions, as in control.ts; none raises the revision.
import type { SessionId } from '../../../shared/contract/ids';
import {
  MAX_REVIEW_ROUNDS,
  refOf,
  type Attempt,
  type TaskEntry,
  type TaskRecord,
  type TaskResult,
} from '../../../shared/features/tasks/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { changesNotice, describeResult, named } from './briefs';
import { requireOpen, tell, voiding, type Change, type Message } from './change';
import { shortId } from './control';

const MAX_OPEN_QUESTIONS = 10;

type Report = Pick<ParsedInputOf<'task.report'>, 'state' | 'summary' | 'evidence'>;
export type Work = Pick<TaskResult, 'commit' | 'uncommitted' | 'worktreeId' | 'base' | 'provenance' | 'snapshots'>;

/** The attempt that a session acts for. One that had several must name it, or a late report would count for the new. */
export function attemptOf(task: TaskRecord, sessionId: SessionId, attemptId: string | undefined): Attempt {
  const { attempt, workers } = task;
  const own = workers.filter((id) => id === sessionId).length;
  if (own === 0) throw new CockpitError('FORBIDDEN', `${refOf(task)} is not assigned to you.`);
  if (attempt?.sessionId !== sessionId || (attemptId ?? attempt.id) !== attempt.id)
    throw new CockpitError('ATTEMPT_SUPERSEDED', `That attempt at ${refOf(task)} was replaced. Stop working on it.`);
  if (own > 1 && attemptId === undefined)
    throw new CockpitError(
      'ATTEMPT_SUPERSEDED',
      `You had an earlier attempt at ${refOf(task)}. Name the one in your latest brief.`,
    );
  requireOpen(task);
  return attempt;
}

function tellCoordinator({ coordinatorId }: TaskRecord, speaker: string, text: string): Message[] {
  return tell(coordinatorId === speaker ? null : coordinatorId, text);
}

export function checkReport(task: TaskRecord, { state, summary, evidence }: Report): void {
  if (!summary && state !== 'ack' && state !== 'working')
    throw new CockpitError('INVALID_INPUT', `A "${state}" report needs a summary.`);
  if (state !== 'complete') return;
  if (evidence.length === 0)
    throw new CockpitError('INVALID_INPUT', 'A "complete" report needs evidence: what you checked.');
  if (task.goal) throw new CockpitError('TASK_STATE', 'A goal is complete when its steps are. Split it into steps.');
}

/** A result that was made before a revision was read does not answer it. */
export const revisedMeanwhile = (task: TaskRecord): CockpitError =>
  new CockpitError(
    'TASK_CHANGED',
    `${refOf(task)} was revised while you worked. End your turn to get the revision, or read it with task_show and report with its revision.`,
  );

export function progress(task: TaskRecord, attempt: Attempt, { state, summary = '' }: Report): Change {
  const isStuck = state === 'blocked' || state === 'failed';
  const isLateAck = state === 'ack' && attempt.state !== 'assigned';
  return {
    patch: {
      attempt: isLateAck ? attempt : { ...attempt, state, note: summary || null },
      ...(state === 'failed' && voiding(task, 'Its attempt failed')),
    },
    entry: { kind: state, text: summary },
    messages: isStuck
      ? tellCoordinator(
          task,
          attempt.sessionId,
          `Wheelhouse task ${named(task)} (revision ${task.revision}) is reported ${state}: ${summary}`,
        )
      : [],
  };
}

export function complete(
  task: TaskRecord,
  attempt: Attempt,
  { summary = '', evidence }: Omit<Report, 'state'>,
  work: Work,
): Change {
  const result = { id: shortId(), summary, evidence, ...work, voided: null };
  const text = describeResult(result);
  return {
    patch: { attempt: { ...attempt, state: 'complete', note: null }, result, review: null },
    entry: { id: result.id, kind: 'complete', text },
    withdraws: ['review', 'revision'],
    // The loop takes a step from here.
    messages: task.step
      ? []
      : tellCoordinator(
          task,
          attempt.sessionId,
          `Wheelhouse task ${named(task)} (revision ${task.revision}) has a result:\n\n${text}`,
        ),
  };
}

export function ask(task: TaskRecord, text: string): Change {
  if (task.questions.length >= MAX_OPEN_QUESTIONS)
    throw new CockpitError(
      'TOO_LARGE',
      `${MAX_OPEN_QUESTIONS} of your questions are open. End your turn and wait for answers.`,
    );
  const id = shortId();
  return { patch: { questions: [...task.questions, { id, text }] }, entry: { id, kind: 'ask', text } };
}

export function answer(task: TaskRecord, questionId: string, text: string): Change {
  requireOpen(task);
  const question = task.questions.find(({ id }) => id === questionId);
  if (!question) throw new CockpitError('QUESTION_NOT_OPEN', `${refOf(task)} has no open question "${questionId}".`);
  const { attempt } = task;
  return {
    patch: {
      questions: task.questions.filter((each) => each !== question),
      // What it was blocked on may be gone. It says so if not.
      ...(attempt?.state === 'blocked' &&
        task.purpose === 'work' && { attempt: { ...attempt, state: 'working', note: null } }),
    },
    entry: { kind: 'answer', text, replyTo: question.id },
    messages: tell(
      attempt?.sessionId,
      `You asked about Wheelhouse task ${named(task)}:\n${question.text}\n\nThe answer:\n${text}`,
    ),
  };
}

export function submitPlan(text: string): Change {
  const id = shortId();
  return { patch: { plan: { id, text, state: 'pending' } }, entry: { id, kind: 'plan', text } };
}

export function decidePlan(task: TaskRecord, planId: string, state: 'approved' | 'rejected', note = ''): Change {
  requireOpen(task);
  const { plan } = task;
  if (plan?.id !== planId || plan.state !== 'pending')
    throw new CockpitError('PLAN_NOT_OPEN', `"${planId}" is not the plan of ${refOf(task)} that waits for approval.`);
  const next = state === 'approved' ? 'Go ahead.' : 'Submit a new one with task_plan.';
  return {
    patch: { plan: { ...plan, state } },
    entry: { kind: state === 'approved' ? 'approve-plan' : 'reject-plan', text: note, replyTo: plan.id },
    messages: tell(
      task.attempt?.sessionId,
      `The operator ${state} your plan for Wheelhouse task ${named(task)}. ${next}\n\n${note}`.trim(),
    ),
  };
}

export function comment(task: TaskRecord, text: string, speaker: string | null): Change {
  const id = shortId();
  const listener = task.status === 'open' && task.attempt?.sessionId !== speaker ? task.attempt?.sessionId : null;
  const how = `Respond with task_respond (task "${refOf(task)}", attempt "${task.attempt?.id}", comment "${id}"). It is not a revision: any result of yours stands.`;
  return {
    entry: { id, kind: 'comment', text },
    messages: tell(listener, `A comment on Wheelhouse task ${named(task)}:\n\n${text}\n\n${how}`),
  };
}

export function respond(task: TaskRecord, timeline: TaskEntry[], input: { comment: string; text: string }): Change {
  if (!timeline.some(({ id, kind }) => id === input.comment && kind === 'comment'))
    throw new CockpitError('COMMENT_NOT_FOUND', `${refOf(task)} has no comment "${input.comment}".`);
  return { entry: { kind: 'respond', text: input.text, replyTo: input.comment } };
}

export function giveVerdict(
  task: TaskRecord,
  reviewerId: SessionId,
  input: Omit<ParsedInputOf<'task.review'>, 'task'>,
): Change {
  const { review, attempt, goal } = task;
  const { verdict, findings } = input;
  if (task.workers.includes(reviewerId)) throw new CockpitError('OWN_WORK', 'Nobody reviews their own work.');
  if (review?.reviewerId !== reviewerId || review.verdict !== null)
    throw new CockpitError('FORBIDDEN', `No review of ${refOf(task)} is asked of you now.`);
  if (review.resultId !== input.result)
    throw new CockpitError('RESULT_NOT_LATEST', `The result to review is ${review.resultId}.`);
  requireOpen(task);

  const judged = { review: { ...review, verdict, findings }, rounds: task.rounds + Number(verdict === 'changes') };
  const entry = { kind: verdict, text: findings, replyTo: review.resultId };
  const toCoordinator = task.step
    ? []
    : tellCoordinator(
        task,
        reviewerId,
        `The review of Wheelhouse task ${named(task)} says "${verdict}":\n\n${findings}`,
      );
  if (verdict === 'pass' || !attempt) return { patch: judged, entry, messages: toCoordinator };
  // The result stands, so that the operator can accept it over the reviewer's word.
  if (judged.rounds >= MAX_REVIEW_ROUNDS)
    return {
      patch: { ...judged, held: `${judged.rounds} reviews have asked for changes. The last said: ${findings}` },
      entry,
    };
  return {
    patch: {
      ...voiding(task, 'Its reviewer asked for changes'),
      ...judged,
      attempt: { ...attempt, state: 'working' },
      goal: goal && { ...goal, split: false },
    },
    entry,
    messages: [
      { sessionId: attempt.sessionId, kind: 'revision', text: changesNotice(task, findings) },
      ...toCoordinator.filter(({ sessionId }) => sessionId !== attempt.sessionId),
    ],
  };
}
