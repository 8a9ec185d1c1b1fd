import type { RunState } from '../../../../shared/features/background/model';
import { isRunning, type Session } from '../../../../shared/features/sessions/model';
import { reasonOf, type TurnRow } from '../../../core/turns/turn-row';

export interface RunStatus {
  state: RunState;
  reason: string | null;
}

export const PARKED: RunStatus = { state: 'waiting_permission', reason: 'Parked until you answer its request' };

export const isOver = (state: RunState): boolean => !['queued', 'running', 'waiting_permission'].includes(state);

/**
 * Where a started run stands, by its turn and its session. Only the agent's own record of the turn's end is success.
 * Null while a session that has ended may still turn out to have finished.
 */
export function statusOf(
  turn: Pick<TurnRow, 'state' | 'reason' | 'stallCause' | 'sentAt'> | undefined,
  session: Pick<Session, 'process' | 'activity' | 'reason'> | undefined,
): RunStatus | null {
  if (!turn || !session) return { state: 'interrupted', reason: 'Its session was deleted' };
  const [{ state }, reason] = [turn, reasonOf(turn)];
  if (state === 'completed') return { state: 'succeeded', reason: null };
  const isAlive = isRunning(session);
  // A run whose prompt was never sent is interrupted, whether or not its queued turn has been failed yet.
  if (state === 'failed' && !isAlive && turn.sentAt === null) return { state: 'interrupted', reason: session.reason };
  if (state === 'failed' || state === 'cancelled') return { state, reason };
  if (state === 'interrupted' || state === 'closed')
    return { state: 'interrupted', reason: isAlive ? (reason ?? 'Its turn was interrupted') : session.reason };
  if (!isAlive)
    return state === 'queued' || state === 'uncertain' ? { state: 'interrupted', reason: session.reason } : null;
  if (session.activity === 'waiting') return { state: 'waiting_permission', reason: session.reason };
  return { state: 'running', reason: state === 'uncertain' || state === 'stalled' ? reason : null };
}
