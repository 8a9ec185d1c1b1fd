import type { ApprovalState, Decision } from '../../../shared/features/approvals/model';
import type { Verdict } from '../../agents/requests';

export interface Standing {
  state: ApprovalState;
  /** The operator's decision, if there was one. */
  decision: Decision | null;
  /** Whether that decision may have reached the agent. */
  dispatched: boolean;
  /** Whether the operator cancelled the turn that asks. */
  turnCancelled?: boolean;
}

export type News =
  | { kind: 'verdict'; verdict: Verdict }
  /** Nobody waits for the answer any more. */
  | { kind: 'abandoned'; why: string }
  | { kind: 'no-confirmation' };

export interface Settlement {
  state: Exclude<ApprovalState, 'pending' | 'decided'>;
  outcome: string;
}

const DONE = { allow: 'Allowed', deny: 'Denied' };
const BUTTON = { allow: 'Allow', deny: 'Deny' };

function afterVerdict({ state, decision, dispatched }: Standing, verdict: Verdict): Settlement | null {
  if (verdict.decision === null) {
    // After a decision, a closed dialog does not tell whose answer closed it.
    return state === 'pending' ? { state: 'answered_elsewhere', outcome: 'Answered in the terminal' } : null;
  }
  if (dispatched && verdict.decision === decision && verdict.via !== 'terminal') {
    return { state: 'delivered', outcome: DONE[decision] };
  }
  const where = verdict.via === 'channel' ? 'by another hook' : 'in the terminal';
  const tooLate = decision === null ? '' : ` before your ${BUTTON[decision]} arrived`;
  return { state: 'answered_elsewhere', outcome: `${DONE[verdict.decision]} ${where}${tooLate}` };
}

/** Where news takes a request; null when it changes nothing. Only the agent's own records make it `delivered`. */
export function transition(standing: Standing, news: News): Settlement | null {
  const { state, decision, dispatched } = standing;
  if (state === 'delivered') return null;
  if (news.kind === 'verdict') {
    // Agents record a cancelled turn's open request just as they do a "No" in the terminal.
    const isCancelled = standing.turnCancelled && !dispatched && news.verdict.decision !== 'allow';
    const why = isCancelled ? 'Its turn was cancelled' : news.verdict.withdrawn;
    return why ? transition(standing, { kind: 'abandoned', why }) : afterVerdict(standing, news.verdict);
  }
  if (state !== 'pending' && state !== 'decided') return null;
  if (news.kind === 'abandoned' && !dispatched) return { state: 'withdrawn', outcome: news.why };
  if (decision === null || !dispatched) return null;
  return {
    state: 'unconfirmed',
    outcome: `Your ${BUTTON[decision]} was sent, but the agent was not seen to act on it`,
  };
}
