import * as z from 'zod';
import { FROM_HOST, idOf, SessionId, WorktreeId } from '../../contract/ids';
import { duration } from '../../lib/text';
import { CleanUp } from '../landing/feature';
import { Session } from '../sessions/model';
import { TurnResult } from '../turns/model';

export const MAX_CANDIDATES = 6;

/** One of the sessions that were sent the same prompt. */
export const Candidate = z.object({
  /** The id of its session. */
  id: SessionId,
  comparisonId: idOf<'comparison'>(),
  worktreeId: WorktreeId,
  /** Its agent and model. */
  label: z.string(),
  ...FROM_HOST,
});
export type Candidate = z.infer<typeof Candidate>;

/** What a candidate has done, over all of its turns. */
export const Result = z.object({
  label: z.string(),
  session: Session,
  reply: z.string().nullable(),
  /** The time of its finished turns, waits for approval included. */
  durationMs: z.number(),
  tokens: TurnResult.shape.tokens,
  /** Lines, as last counted. */
  added: z.number(),
  removed: z.number(),
});
export type Result = z.infer<typeof Result>;

export const Comparison = z.object({
  comparisonId: Candidate.shape.comparisonId,
  prompt: z.string(),
  results: z.array(Result),
});
export type Comparison = z.infer<typeof Comparison>;

/** What keeping one candidate takes, or took. */
export const Keeping = z.object({
  others: z.array(CleanUp),
  /** Names exactly the work that goes; null when none does. */
  fingerprint: z.string().nullable(),
});
export type Keeping = z.infer<typeof Keeping>;

const compact = (count: number): string => count.toLocaleString('en', { notation: 'compact' });

const dollars = (cost: number): string => (cost > 0 && cost < 0.01 ? '<$0.01' : `$${cost.toFixed(2)}`);

/** A dash stands for what its agent does not report. */
export function figuresOf(result: Result): Record<'Lines' | 'Time' | 'Tokens' | 'Cost', string> {
  const { added, removed, durationMs, tokens, session } = result;
  return {
    Lines: `+${added} −${removed}`,
    Time: durationMs > 0 ? duration(durationMs) : '–',
    Tokens: tokens ? `${compact(tokens.input)} in, ${compact(tokens.output)} out` : '–',
    Cost: session.estimatedCost === null ? '–' : dollars(session.estimatedCost),
  };
}
