import { useCallback, type ReactElement } from 'react';
import type { Turn } from '../../shared/features/turns/model';
import { oneLine, revealInvisible } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { InfoDialog, openDialog } from '../ui/Dialog';
import { ListRow } from '../ui/ListRow';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { useKnownTurns } from './use-turns';

const SHOWN = 50;
const ORIGINS = {
  terminal: 'typed in the terminal',
  cockpit: 'from Wheelhouse',
  integration: 'from an integration',
  agent: 'the agent’s own',
};

export const stateWord = ({ state }: Turn): string => state.charAt(0).toUpperCase() + state.slice(1);

function actionsOf({ id: turn, state, endedAt, text, callback }: Turn): Record<string, () => unknown> {
  const undelivered = callback?.deliveries.some((delivery) => delivery.state !== 'delivered' && delivery.attempts > 0);
  return {
    ...(state !== 'completed' &&
      (endedAt !== null || state === 'uncertain') && { Copy: () => navigator.clipboard.writeText(text) }),
    ...(state === 'stalled' && { Renew: () => cockpit.call('turn.renew', { turn }) }),
    ...(['queued', 'working', 'waiting', 'stalled'].includes(state) && {
      Cancel: () => cockpit.call('turn.cancel', { turn }),
    }),
    ...((state === 'stalled' || state === 'uncertain') && { Close: () => cockpit.call('turn.close', { turn }) }),
    ...(undelivered && { 'Retry callback': () => cockpit.call('turn.retry-callback', { turn }) }),
  };
}

function TurnRow({ turn }: { turn: Turn }): ReactElement {
  const { tokens, message } = turn.result ?? {};
  const usage = tokens && `${tokens.input.toLocaleString()} tokens in, ${tokens.output.toLocaleString()} out`;
  const detail = (
    <>
      {[stateWord(turn), turn.reason, ORIGINS[turn.origin], usage].filter(Boolean).join(' · ')}
      {message && <q>{revealInvisible(oneLine(message, 200))}</q>}
    </>
  );
  return (
    <ListRow
      title={revealInvisible(oneLine(turn.text, 200)) || '(no message)'}
      detail={detail}
      actions={actionsOf(turn)}
    />
  );
}

function TurnsDialog({ session }: { session: string }): ReactElement {
  const known = useKnownTurns(session);
  const turns = useLoaded(
    useCallback(() => cockpit.call('turn.list', { session }), [session]),
    known,
  );
  return (
    <InfoDialog title="Turns">
      <WhenLoaded loaded={turns} meanwhile="Loading…">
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

export const openTurns = (session: string): Promise<void> => openDialog(<TurnsDialog session={session} />);
