import type { ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { Turn } from '../../../shared/features/turns/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { cockpit, useCommand, useReplica } from '../../data';
import { hasRepository, openUndo } from '../../entities';
import { InfoDialog, ListRow, openDialog, WhenLoaded } from '../../ui';

const SHOWN = 50;
const ORIGINS = {
  terminal: 'typed in the terminal',
  cockpit: 'from Wheelhouse',
  integration: 'from an integration',
  agent: 'the agent’s own',
};

export const stateWord = ({ state }: Turn): string => state.charAt(0).toUpperCase() + state.slice(1);

function actionsOf(
  { id: turn, state, sentAt, endedAt, text, callback }: Turn,
  isInRepository: boolean,
): Record<string, () => unknown> {
  const undelivered = callback?.deliveries.some((delivery) => delivery.state !== 'delivered' && delivery.attempts > 0);
  return {
    ...(state !== 'completed' &&
      (endedAt !== null || state === 'uncertain') && { Copy: () => navigator.clipboard.writeText(text) }),
    ...(sentAt !== null &&
      endedAt !== null &&
      isInRepository && { 'Undo…': () => openUndo({ kind: 'turn', id: turn }) }),
    ...(state === 'stalled' && { Renew: () => cockpit.call('turn.renew', { turn }) }),
    ...(['queued', 'working', 'waiting', 'stalled'].includes(state) && {
      Cancel: () => cockpit.call('turn.cancel', { turn }),
    }),
    ...((state === 'stalled' || state === 'uncertain') && { Close: () => cockpit.call('turn.close', { turn }) }),
    ...(undelivered && { 'Retry callback': () => cockpit.call('turn.retry-callback', { turn }) }),
  };
}

function TurnRow({ turn }: { turn: Turn }): ReactElement {
  const isInRepository = useReplica((state) => hasRepository(state, turn.sessionId));
  const { tokens, message } = turn.result ?? {};
  const usage = tokens && `${tokens.input.toLocaleString()} tokens in, ${tokens.output.toLocaleString()} out`;
  const { sender } = turn;
  const from =
    sender?.kind === 'integration' ? `from ${sender.name}` : sender ? 'from another agent' : ORIGINS[turn.origin];
  const detail = (
    <>
      {revealInvisible([stateWord(turn), turn.reason, from, turn.reference, usage].filter(Boolean).join(' · '))}
      {message && <q>{revealInvisible(oneLine(message, 200))}</q>}
    </>
  );
  return (
    <ListRow
      title={revealInvisible(oneLine(turn.text, 200)) || '(no message)'}
      detail={detail}
      actions={actionsOf(turn, isInRepository)}
    />
  );
}

function TurnsDialog({ session }: { session: SessionId }): ReactElement {
  const turns = useCommand(
    'turn.list',
    { session },
    { staleAfter: (event) => event.type === 'turn.saved' && event.turn.sessionId === session },
  );
  return (
    <InfoDialog title="Turns">
      <WhenLoaded query={turns} loadingText="Loading…">
        {(all) =>
          all.length === 0 ? (
            <p className="muted">None yet. Send a message, or type one in its terminal.</p>
          ) : (
            <ul className="options turn-list">
              {all
                .slice(-SHOWN)
                .toReversed()
                .map((turn) => (
                  <TurnRow key={turn.id} turn={turn} />
                ))}
            </ul>
          )
        }
      </WhenLoaded>
    </InfoDialog>
  );
}

export const openTurns = (session: SessionId): Promise<void> => openDialog(<TurnsDialog session={session} />);
