import { Check, CircleHelp, Clock, Ellipsis, SquareTerminal, Undo2, X, type LucideIcon } from 'lucide-react';
import type { Approval } from '../../../shared/features/approvals/model';
import { revealInvisible } from '../../../shared/lib/text';

function describe(approval: Approval): string {
  const { state, decision, outcome, answers, rule, editedCommand, stop, setAside, parked, kind } = approval;
  if (state === 'pending') return setAside ? 'Set aside' : parked ? 'Parked' : 'Waiting';
  if (state === 'decided' && parked) return 'Resuming its agent…';
  if (state !== 'delivered')
    return outcome ?? `Sending ${rule ? 'a rule’s' : 'your'} ${decision === 'allow' ? 'Allow' : 'Deny'}…`;
  if (answers) return `Answered: ${answers.join('; ')}`;
  if (stop) return 'Denied and stopped';
  if (kind === 'trust') return decision === 'allow' ? 'Trusted' : 'Stopped';
  if (kind === 'plan') return decision === 'allow' ? 'Approved' : 'Sent back';
  return `${outcome}${rule ? ' by a rule' : ''}${editedCommand === null ? '' : `, edited to: ${editedCommand}`}`;
}

/** What became of a request. */
export function outcomeOf(approval: Approval): { icon: LucideIcon; text: string; tone: string } {
  const { state, decision } = approval;
  const text =
    revealInvisible(describe(approval)) +
    (state === 'delivered' && approval.device ? ` on ${approval.device.name}` : '');
  switch (state) {
    case 'pending':
      return { icon: Clock, text, tone: 'muted' };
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
