import type { TurnState } from '../../../shared/features/turns/model';
import type { RecordedTurn } from '../../agents/watcher';
import type { TurnRow } from './turn-row';

export const RECEIPT_MS = 15_000;
export const QUIET_LIMIT_MS = 60 * 60_000;
export const AGE_LIMIT_MS = 12 * 60 * 60_000;

export type TurnEvent =
  | { kind: 'held'; reason: string }
  /** Saved before the first byte leaves. */
  | { kind: 'dispatched'; nativeId: string }
  | { kind: 'written' }
  | { kind: 'write-failed'; reason: string }
  | { kind: 'recorded'; turn: RecordedTurn }
  /** What the session waits for, or null when it waits for nothing. */
  | { kind: 'attention'; reason: string | null; approvalId: string | null }
  | { kind: 'clock' }
  | { kind: 'renewed' }
  | { kind: 'session-ended' }
  | { kind: 'ended'; state: 'cancelled' | 'closed' | 'failed'; reason: string };

type Patch = Partial<TurnRow>;

/** The agent has it and is not done, so nothing else is written to that agent. */
export const isInProgress = (state: TurnState): boolean => ['sent', 'working', 'waiting', 'stalled'].includes(state);
const isReceived = (row: TurnRow): boolean => row.nativeKey !== null;
const end = (state: TurnState, reason: string | null, now: number): Patch => ({
  state,
  reason,
  stallCause: null,
  approvalId: null,
  endedAt: now,
});

/** When the clock will next change it, or null. */
export function deadlineOf({ state, quietSince, sentAt, stallCause }: TurnRow): number | null {
  if (quietSince === null || sentAt === null) return null;
  if (state === 'sent') return quietSince + RECEIPT_MS;
  if (state === 'working') return Math.min(quietSince + QUIET_LIMIT_MS, sentAt + AGE_LIMIT_MS);
  // Waiting for the operator is not being quiet.
  return state === 'waiting' || stallCause === 'quiet' ? sentAt + AGE_LIMIT_MS : null;
}

/** The state of a received turn that is not waiting for the operator. */
function running({ sentAt }: TurnRow, quietSince: number, now: number): Patch {
  const stallCause =
    now >= (sentAt ?? now) + AGE_LIMIT_MS ? 'age' : now >= quietSince + QUIET_LIMIT_MS ? 'quiet' : null;
  return { state: stallCause ? 'stalled' : 'working', stallCause, reason: null, approvalId: null, quietSince };
}

function afterRecord(
  row: TurnRow,
  { key, status, result, error, failure, steered, updatedAt }: RecordedTurn,
  now: number,
): Patch {
  const known = {
    nativeKey: key,
    result,
    ...(steered && { steering: row.steering.filter((text) => !steered.includes(text)) }),
  };
  if (status === 'interrupted')
    return { ...known, ...end(row.cancelRequestedAt === null ? status : 'cancelled', null, now) };
  if (status !== 'working') return { ...known, ...end(status, error ?? null, now), failure: failure ?? null };
  const quietSince = Math.max(row.quietSince ?? 0, updatedAt);
  return { ...known, ...(row.state === 'waiting' ? { quietSince } : running(row, quietSince, now)) };
}

/** Where an event takes a turn. Only the agent's own records complete one, and one that has ended never changes. */
export function transition(row: TurnRow, event: TurnEvent, now: number): Patch {
  const { state } = row;
  if (row.endedAt !== null) return {};
  switch (event.kind) {
    case 'held':
      return state === 'queued' ? { reason: event.reason } : {};
    case 'dispatched':
      return state === 'queued' ? { state: 'sent', reason: null, nativeId: event.nativeId, sentAt: now } : {};
    case 'written':
      return state === 'sent' ? { quietSince: row.quietSince ?? now } : {};
    case 'write-failed':
      return state === 'sent' ? { state: 'uncertain', reason: event.reason } : {};
    case 'recorded':
      return state === 'queued' ? {} : afterRecord(row, event.turn, now);
    case 'attention':
      if (!isReceived(row) || row.stallCause === 'age') return {};
      if (event.reason !== null)
        return { state: 'waiting', stallCause: null, reason: event.reason, approvalId: event.approvalId };
      return state === 'waiting' ? running(row, now, now) : {};
    case 'clock':
      // The clock was set back, and the wait would grow by as much.
      if (now < (row.quietSince ?? 0)) return { quietSince: now };
      if (now < (deadlineOf(row) ?? Infinity)) return {};
      return state === 'sent'
        ? { state: 'uncertain', reason: 'The agent gave no receipt for it. It is not sent again' }
        : running(row, row.quietSince ?? now, now);
    case 'renewed':
      return isReceived(row) && state !== 'waiting' ? running(row, now, now) : {};
    case 'session-ended':
      if (isReceived(row)) return end('interrupted', 'The session ended', now);
      return state === 'sent' ? { state: 'uncertain', reason: 'The session ended before it gave a receipt' } : {};
    case 'ended':
      return end(event.state, event.reason, now);
  }
}
