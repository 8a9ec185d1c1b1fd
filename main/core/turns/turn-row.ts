import * as z from 'zod';
import { TurnFailure, type Session } from '../../../shared/features/sessions/model';
import { Turn } from '../../../shared/features/turns/model';

export const TurnRow = Turn.omit({ callback: true }).extend({
  images: z.array(z.string()),
  /** The agent's own id for it, from its receipt on. */
  nativeKey: z.string().nullable(),
  /** May hold a credential, so it is never shown. */
  callbackUrl: z.string().nullable(),
  cancelRequestedAt: z.number().nullable(),
  /** When the agent last did anything for it; null while it is being written. */
  quietSince: z.number().nullable(),
  failure: TurnFailure.extend({ usedTools: z.boolean().optional() }).nullable(),
  steering: z.array(z.string()),
  /** For a retry that waits for a usage limit to reset. */
  notBefore: z.number().nullable(),
  /** For another agent's message: the mode that its session was in when it was allowed. */
  allowedMode: z.string().nullable(),
  /** Which limit a stalled turn has passed. */
  stallCause: z.enum(['quiet', 'age']).nullable(),
  /** For a notice: the task, job or run that it is about, and what kind of message it is. */
  subjectId: z.string().nullable(),
  kind: z.string().nullable(),
  /** Why a notice is not in its session's queue yet. No client sees it until it is. */
  deferred: z.enum(['held', 'unreachable']).nullable(),
});
export type TurnRow = z.infer<typeof TurnRow>;

const STALLS = { quiet: 'Nothing has happened for 60 minutes', age: 'It has run for 12 hours' };

export const reasonOf = ({ reason, stallCause }: Pick<TurnRow, 'reason' | 'stallCause'>): string | null =>
  stallCause ? STALLS[stallCause] : reason;

export const failureOf = ({ id, state, reason, failure }: TurnRow): Session['failure'] =>
  state === 'failed'
    ? { kind: failure?.kind ?? 'failed', resetsAt: failure?.resetsAt ?? null, turnId: id, text: reason ?? '' }
    : null;
