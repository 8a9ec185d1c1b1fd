import type { SessionId } from '../../../shared/contract/ids';
import { isReachable } from '../../../shared/features/sessions/model';
import { refOf, type Stall, type TaskRecord } from '../../../shared/features/tasks/model';
import { isInReview, validResult } from '../../../shared/features/tasks/state';
import { activityOf, isResumable } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Notices } from '../../core/turns/notices';
import type { TurnStore } from '../../core/turns/turn-store';
import { isRemote } from './remote-members';
import { asMember } from './select';
import type { TaskStore } from './task-store';

export const SESSION_DELETED: Stall = { kind: 'session-gone', text: 'Its session was deleted.' };

/** The session whose report or verdict a task waits for, if any. */
export function awaitedSession(task: TaskRecord): SessionId | null {
  const { attempt, review } = task;
  if (review && isInReview(task)) return review.reviewerId;
  const waitsForOthers =
    task.questions.length > 0 || task.plan?.state === 'pending' || task.goal?.split || validResult(task);
  return !attempt || waitsForOthers || attempt.state === 'blocked' || attempt.state === 'failed'
    ? null
    : attempt.sessionId;
}

/** Why nothing will come of an open task by itself, or null. Silence completes nothing, but it is shown. */
export function stallOf(task: TaskRecord, store: TaskStore, sessions: SessionStore, turns: TurnStore): Stall | null {
  const sessionId = awaitedSession(task);
  if (sessionId === null) {
    const { dependencies, children } = store.relativesOf(task);
    if (task.goal?.split && children.every(({ status }) => status === 'closed'))
      return { kind: 'work-closed', text: 'All of its steps were closed. Revise it, or close it.' };
    const needsIntegration = children.some(({ kind, status }) => kind === 'code' && status !== 'closed');
    const needed = task.goal
      ? children.filter(({ kind }) => kind === 'integration' && needsIntegration)
      : task.attempt
        ? []
        : dependencies;
    const closed = needed.find(({ status }) => status === 'closed');
    return closed ? { kind: 'work-closed', text: `It needs ${refOf(closed)}, which was closed.` } : null;
  }
  // Of an assignee elsewhere only its own host can tell.
  return isRemote(sessionId) ? task.stall : stallOfSession(task, sessionId, store.notices, sessions, turns);
}

/** Why the session that a task waits for will not speak by itself, or null. */
export function stallOfSession(
  task: TaskRecord,
  sessionId: SessionId,
  notices: Notices,
  sessions: SessionStore,
  turns: TurnStore,
): Stall | null {
  const session = sessions.find(sessionId);
  if (!session) return SESSION_DELETED;
  const { label } = asMember(session);
  const advice = isResumable(session) ? 'Resume it, or retry' : 'Retry with another session';
  if (!isReachable(session)) return { kind: 'session-gone', text: `${label} has ended. ${advice}.` };
  const turn = notices.latest(task.id, sessionId);
  if (!turn || turn.deferred) return null;
  if (turn.state === 'uncertain')
    return { kind: 'not-delivered', text: `It is not known whether ${label} got its message. Look at its terminal.` };
  const isBusy =
    turns.open(sessionId).some(({ state }) => state !== 'uncertain') ||
    ['working', 'waiting'].includes(activityOf(session));
  if (isBusy) return null;
  if (turn.sentAt === null)
    return { kind: 'not-delivered', text: `A message to ${label} was not sent. ${turn.reason?.replace(/\.$/, '')}.` };
  if (isInReview(task)) return { kind: 'no-verdict', text: `${label} ended its turn without a verdict.` };
  if (task.goal) return { kind: 'not-split', text: `${label} ended its turn without splitting the goal.` };
  return { kind: 'no-result', text: `${label} ended its turn without a result.` };
}
