import type { ApprovalState, Decision } from '../../../shared/features/approvals/model';
import type { Outcome } from '../../../shared/features/approvals/outcome';
import type { AgentRequest, Verdict } from '../../agents/requests';

export interface ApprovalStatus {
  state: ApprovalState;
  /** The operator's decision, if there was one. */
  decision: Decision | null;
  /** Whether that decision may have reached the agent. */
  dispatched: boolean;
  /** Whether the operator cancelled the turn that asks. */
  turnCancelled?: boolean;
  request?: Pick<AgentRequest, 'channel'>;
}

export type ApprovalEvent =
  | { kind: 'verdict'; verdict: Verdict }
  /** Nobody waits for the answer any more. */
  | { kind: 'abandoned'; why: 'session-ended' | 'asker-left' | 'turn-cancelled' | 'went-on' | 'not-asked-again' }
  | { kind: 'no-confirmation' };

export interface Settlement {
  state: Exclude<ApprovalState, 'pending' | 'decided'>;
  outcome: Outcome;
}

function afterVerdict({ state, decision, dispatched, request }: ApprovalStatus, verdict: Verdict): Settlement | null {
  if (verdict.decision === null) {
    // After a decision, a closed dialog does not tell whose answer closed it.
    return state === 'pending' ? { state: 'answered_elsewhere', outcome: 'answered-in-terminal' } : null;
  }
  // No hook runs after the mod's answer, so a hook's decision shows that the answer was lost on its way.
  const isByOther = verdict.via === 'terminal' || (verdict.via === 'channel' && request?.channel === 'mod');
  if (dispatched && verdict.decision === decision && !isByOther) return { state: 'delivered', outcome: 'delivered' };
  const where = verdict.via === 'channel' ? 'by-hook' : 'in-terminal';
  return { state: 'answered_elsewhere', outcome: `${verdict.decision}-${where}` };
}

/** Where an event takes a request; null when it changes nothing. Only the agent's own records make it `delivered`. */
export function transition(status: ApprovalStatus, event: ApprovalEvent): Settlement | null {
  const { state, decision, dispatched } = status;
  if (state === 'delivered') return null;
  if (event.kind === 'verdict') {
    // Agents record a cancelled turn's open request just as they do a "No" in the terminal.
    const isCancelled = status.turnCancelled && !dispatched && event.verdict.decision !== 'allow';
    const why = isCancelled ? 'turn-cancelled' : event.verdict.withdrawn && 'asker-left';
    return why ? transition(status, { kind: 'abandoned', why }) : afterVerdict(status, event.verdict);
  }
  if (state !== 'pending' && state !== 'decided') return null;
  if (event.kind === 'abandoned' && !dispatched) return { state: 'withdrawn', outcome: event.why };
  return decision !== null && dispatched ? { state: 'unconfirmed', outcome: 'unconfirmed' } : null;
}
