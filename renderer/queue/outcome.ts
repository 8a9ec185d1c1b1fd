import { Check, CircleHelp, Ellipsis, type LucideIcon, SquareTerminal, Undo2, X } from 'lucide-react';
import type { Approval } from '../../shared/model/approval';

/** What became of a request that no longer waits. */
export function outcomeOf({ state, decision, outcome, answers }: Approval): {
  icon: LucideIcon;
  text: string;
  tone: string;
} {
  const text =
    (answers && state === 'delivered' ? `Answered: ${answers.join('; ')}` : outcome) ??
    `Sending your ${decision === 'allow' ? 'Allow' : 'Deny'}…`;
  switch (state) {
    case 'pending':
    case 'decided':
      return { icon: Ellipsis, text, tone: 'muted' };
    case 'delivered':
      return decision === 'allow' ? { icon: Check, text, tone: 'added' } : { icon: X, text, tone: 'removed' };
    case 'unconfirmed':
      return { icon: CircleHelp, text, tone: 'state-waiting' };
    case 'answered_elsewhere':
      return { icon: SquareTerminal, text, tone: decision === null ? 'muted' : 'state-waiting' };
    case 'withdrawn':
      return { icon: Undo2, text, tone: 'muted' };
  }
}
