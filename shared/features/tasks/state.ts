import type { TaskEntry, TaskRecord, TaskResult } from './model';

/** Its result, unless that was voided. */
export const validResult = ({ result }: TaskRecord): TaskResult | null => (result?.voided === null ? result : null);

/** Its commit has a known base, so that its changes can be shown and merged. */
export const hasOwnCommit = (result: TaskResult | null): boolean =>
  Boolean(result?.commit && (result.worktreeId ?? result.base));

export const hasDiff = (result: TaskResult | null): boolean => hasOwnCommit(result) || Boolean(result?.snapshots);

/** Sends a task back whose accepted result can no longer be merged. */
export const noteToUpdate = ({ goal }: TaskRecord, base: string): string =>
  `${base} has moved on, and your result can no longer be merged. ` +
  (goal
    ? `Add a code step that depends on all the others, merges ${base} and resolves any conflicts.`
    : `Merge ${base} into your branch, resolve any conflicts, and report again.`);

export const isInReview = ({ review }: TaskRecord): boolean => review?.verdict === null;

export type Need = 'question' | 'plan' | 'stuck' | 'result';

/** Why nothing will happen until someone steps in, or null. */
export function obstacleOf({ held, stall, attempt }: TaskRecord): string | null {
  const reported = attempt?.state === 'blocked' ? 'Blocked' : attempt?.state === 'failed' ? 'Failed' : null;
  return held ?? (reported ? `${reported}: ${attempt?.note}` : (stall?.text ?? null));
}

/** What a task asks of the operator in the inbox, most pressing first. */
export function needOf(task: TaskRecord): Need | null {
  if (task.status !== 'open') return null;
  if (task.questions.length > 0) return 'question';
  if (task.plan?.state === 'pending') return 'plan';
  if (task.purpose === 'automation' || task.paused) return null;
  // Between two reports, a plain task may well be a conversation in its terminal.
  const stall = task.kind === 'task' && task.stall?.kind === 'no-result' ? null : task.stall;
  if (obstacleOf({ ...task, stall })) return 'stuck';
  return validResult(task) && !task.step && !isInReview(task) ? 'result' : null;
}

/** Names the very question, plan, result or obstacle that a task waits with. */
export function needIdOf(task: TaskRecord): string | null {
  const need = needOf(task);
  const ids = {
    question: task.questions[0]?.id,
    plan: task.plan?.id,
    result: task.result?.id,
    stuck: `${task.revision} ${task.result?.id}`,
  };
  return need && `${task.id} ${need} ${ids[need]}`;
}

export type Column = 'waiting' | 'active' | 'operator' | 'done';

const NEED_WORDS = { question: 'Has a question', plan: 'Has a plan', stuck: 'Stuck', result: 'Ready to accept' };
const ATTEMPT_WORDS = {
  assigned: 'Assigned',
  ack: 'Acknowledged',
  working: 'Working',
  blocked: 'Blocked',
  complete: 'Complete',
  failed: 'Failed',
};

/** Where a task stands, as a column of the board and a word. */
export function boardStatusOf(task: TaskRecord): { column: Column; word: string } {
  const { status, attempt } = task;
  if (status !== 'open')
    return { column: 'done', word: task.merged ? 'Merged' : status === 'accepted' ? 'Accepted' : 'Closed' };
  const need = needOf(task);
  if (need) return { column: 'operator', word: NEED_WORDS[need] };
  if (task.paused) return { column: 'waiting', word: 'Paused' };
  if (!attempt)
    return { column: 'waiting', word: task.step || task.dependencies.length > 0 ? 'Not started' : 'Unassigned' };
  if (isInReview(task)) return { column: 'active', word: 'In review' };
  if (task.goal) return { column: 'active', word: task.goal.split ? 'Under way' : 'Planning' };
  const isOver = task.purpose === 'automation' && (attempt.state === 'complete' || attempt.state === 'failed');
  return { column: isOver ? 'done' : 'active', word: ATTEMPT_WORDS[attempt.state] };
}

const ENTRY_WORDS: Record<string, string> = {
  create: 'created it',
  assign: 'assigned it',
  ack: 'acknowledged it',
  working: 'is working',
  blocked: 'is blocked',
  failed: 'gave up',
  complete: 'reported a result',
  ask: 'asked',
  answer: 'answered',
  plan: 'submitted a plan',
  'approve-plan': 'approved the plan',
  'reject-plan': 'sent the plan back',
  comment: 'commented',
  respond: 'responded',
  revise: 'revised it',
  'request-review': 'requested a review',
  pass: 'passed it',
  changes: 'asked for changes',
  split: 'split it',
  pause: 'paused it',
  resume: 'resumed it',
  retry: 'retried it',
  refused: 'reported, but that was not taken',
  held: 'handed it to you',
  configure: 'configured it',
  accept: 'accepted it',
  merge: 'merged it',
  close: 'closed it',
  reopen: 'reopened it',
};

export const describeEntry = ({ kind }: TaskEntry): string => ENTRY_WORDS[kind] ?? kind;
