import { CircleStop, Clock, Info, KeyRound, MessageSquare, Pencil, SquareTerminal } from 'lucide-react';
import { MAX_COMMAND_LENGTH } from '../../../shared/features/approvals/commands';
import type { Approval } from '../../../shared/features/approvals/model';
import type { Session } from '../../../shared/features/sessions/model';
import { revealInvisible } from '../../../shared/lib/text';
import { focusAfterDialog, menu, showPanel } from '../../app';
import { cockpit, isLimited } from '../../data';
import { openRequest } from '../../entities';
import type { Action } from '../../ui';
import type { Answering } from './use-answer';

/** `settles` marks an action that takes the card out of the inbox. */
type CardAction = Action & { settles?: true };

/** Rules know only the request as it was asked, so an edit to it takes this away. */
export function alwaysAction(approval: Approval, answer: Answering): CardAction | undefined {
  const [action] = answer.command === null && !approval.abridged ? menu('request.always', approval) : [];
  return (
    action && {
      ...action,
      run: () => answer.attempt(Promise.resolve(action.run()).then(() => focusAfterDialog(approval.id))),
    }
  );
}

/** What can be done with a card besides its buttons, as far as its agent supports it. */
export function moreActions(approval: Approval, session: Session, answer: Answering): CardAction[] {
  const { id, detail, takesEdit, takesReason, takesStop, grants, abridged } = approval;
  // What runs must be what the field shows, hidden characters included.
  const command = detail.kind === 'command' && takesEdit && !abridged ? revealInvisible(detail.command) : null;
  const offered: (CardAction | false)[] = [
    command !== null &&
      command.length <= MAX_COMMAND_LENGTH && {
        label: 'Edit the command',
        icon: Pencil,
        letter: 'E',
        run: () => answer.open('command', command),
      },
    ...(abridged ? [] : grants).map(({ id: grant, label }) => ({
      label: `Allow · ${revealInvisible(label)}`,
      icon: KeyRound,
      run: () => answer.allow(grant),
    })),
    takesReason && {
      label: `${detail.kind === 'plan' ? 'Send back' : 'Deny'} with guidance`,
      icon: MessageSquare,
      letter: 'R',
      run: () => answer.open('reason', ''),
    },
    takesStop && { label: 'Deny and stop', icon: CircleStop, letter: 'S', settles: true, run: () => answer.deny(true) },
    {
      label: 'Set aside',
      icon: Clock,
      letter: 'N',
      settles: true,
      run: () => answer.attempt(cockpit.call('approval.set-aside', { id })),
    },
    !isLimited() && {
      label: `Show its ${session.shows}`,
      icon: SquareTerminal,
      letter: 'T',
      run: () => showPanel(session.id),
    },
    { label: 'Details…', icon: Info, letter: 'I', run: () => openRequest(id) },
  ];
  return offered.filter((action) => action !== false);
}
