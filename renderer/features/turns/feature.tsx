import { MessageSquare, MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Feature, Slots } from '../../app';
import { useReplica } from '../../data';
import { findAgent, useAgent, useHasComposer } from '../../entities';
import { Button } from '../../ui';
import { Composer, focusComposer } from './Composer';
import { openTurns } from './TurnsDialog';

function ComposerIfAny(props: Slots['composer']): ReactNode {
  return useHasComposer(props.session) && <Composer {...props} />;
}

/** Leads to the turns of a session that has no composer to do so. */
function TurnsButton({ session }: { session: Session }): ReactNode {
  const takesTurns = useAgent(session.agent, session.host)?.takesTurns;
  return !useHasComposer(session) && takesTurns && <Button run={() => openTurns(session.id)}>Turns</Button>;
}

export const turns: Feature = {
  actions: { message: { icon: MessageSquare, run: focusComposer } },
  menus: {
    session: ({ id, agent, host }) => [
      findAgent(useReplica.getState(), agent, host)?.takesTurns !== false && {
        label: 'Turns…',
        icon: MessagesSquare,
        run: () => openTurns(id),
      },
    ],
  },
  slots: { composer: ComposerIfAny, 'session.ended': TurnsButton },
};
