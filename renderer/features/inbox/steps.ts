import { CircleStop, Hourglass, MessagesSquare, Reply, SquareTerminal, X } from 'lucide-react';
import type { Outcome } from '../../../shared/features/inbox/model';
import type { Session } from '../../../shared/features/sessions/model';
import { menu, showSession } from '../../app';
import { cockpit } from '../../data';
import { retryActions, takesMessages } from '../../entities';
import type { Action } from '../../ui';

/** `settles` marks a step that takes the card out of the inbox and leaves the keyboard there. */
export type Step = Action & { settles?: true };

function turnSteps({ kind, turnId }: Outcome, session: Session): Step[] {
  const turn = turnId ?? '';
  const terminal = {
    label: 'Terminal',
    icon: SquareTerminal,
    letter: 'T',
    run: () => showSession(session.id, 'terminal'),
  };
  const settling = (action: Action): Step => ({ ...action, settles: true });
  const retries = retryActions(session).map(settling);
  const look = session.shows === 'terminal' ? [terminal] : [];
  switch (kind) {
    case 'stalled':
      return [
        settling({
          label: 'Keep waiting',
          icon: Hourglass,
          letter: 'W',
          run: () => cockpit.call('turn.renew', { turn }),
        }),
        settling({
          label: 'Interrupt',
          icon: CircleStop,
          letter: 'S',
          run: () => cockpit.call('turn.cancel', { turn }),
        }),
      ];
    case 'uncertain':
      return [
        ...look,
        settling({ label: 'Close the turn', icon: X, letter: 'S', run: () => cockpit.call('turn.close', { turn }) }),
      ];
    case 'login':
      return [...look, ...retries];
    case 'limited':
    case 'failed':
      return retries;
    case 'crashed':
    case 'finished':
    case 'notification':
      return [];
  }
}

/** What can be done about an outcome, the likeliest first. */
export function stepsFor(outcome: Outcome, session: Session | undefined, reply: () => void): Step[] {
  if (!session) return menu('outcome', outcome);
  const view = outcome.kind === 'notification' && session.shows === 'terminal' ? 'terminal' : 'conversation';
  const open = { label: 'Open', icon: MessagesSquare, letter: 'O', run: () => showSession(session.id, view) };
  const steps = [
    ...turnSteps(outcome, session),
    // A reply would only queue behind a stalled turn.
    ...(takesMessages(session) && outcome.kind !== 'stalled'
      ? [{ label: 'Reply', icon: Reply, letter: 'R', run: reply }]
      : []),
    ...menu('outcome', outcome),
  ];
  return outcome.kind === 'notification' ? [open, ...steps] : [...steps, open];
}
