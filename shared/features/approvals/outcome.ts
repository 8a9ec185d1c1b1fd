import * as z from 'zod';
import type { Decision } from './model';

/** How a request ended. */
export const Outcome = z.enum([
  'delivered',
  'unconfirmed',
  'answered-in-terminal',
  'allow-in-terminal',
  'deny-in-terminal',
  'allow-by-hook',
  'deny-by-hook',
  'session-ended',
  'asker-left',
  'turn-cancelled',
  // Those of a parked request.
  'asked-again',
  'not-asked-again',
  'went-on',
]);
export type Outcome = z.infer<typeof Outcome>;

/** `decision` is the operator's or a rule's, which may have come too late. */
export function describeOutcome(outcome: Outcome | null, decision: Decision | null): string | null {
  const button = decision === 'allow' ? 'Allow' : 'Deny';
  const tooLate = decision === null ? '' : ` before your ${button} arrived`;
  const sentences: Record<Outcome, string> = {
    delivered: decision === 'allow' ? 'Allowed' : 'Denied',
    unconfirmed: `Your ${button} was sent, but the agent was not seen to act on it`,
    'answered-in-terminal': 'Answered in the terminal',
    'allow-in-terminal': `Allowed in the terminal${tooLate}`,
    'deny-in-terminal': `Denied in the terminal${tooLate}`,
    'allow-by-hook': `Allowed by another hook${tooLate}`,
    'deny-by-hook': `Denied by another hook${tooLate}`,
    'session-ended': 'The session ended',
    'asker-left': 'The agent stopped waiting for an answer',
    'turn-cancelled': 'Its turn was cancelled',
    'asked-again': 'Allowed when the resumed agent asked again',
    'not-asked-again': 'The resumed agent did not ask for exactly this again, so your Allow was not used',
    'went-on': 'The conversation went on without it',
  };
  return outcome && sentences[outcome];
}
