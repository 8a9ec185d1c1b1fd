import type { turnCommands } from '../../../shared/features/turns/feature';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { SessionStore } from '../sessions/session-store';
import type { Callbacks } from './callbacks';
import type { TurnStore } from './turn-store';
import type { Turns } from './turns';

export function turnHandlers(
  turns: Turns,
  store: TurnStore,
  callbacks: Callbacks,
  sessions: SessionStore,
): HandlersFor<typeof turnCommands> {
  return {
    send: async ({ session, text, callback }) => {
      const turn = store.toTurn(await turns.send(sessions.select(session), text, callback));
      return { ...turn, turnId: turn.id };
    },
    'turn.list': ({ session }) => store.of(sessions.select(session).id).map((row) => store.toTurn(row)),
    'turn.show': ({ turn }) => store.toTurn(store.get(turn)),
    'turn.wait': async ({ turn, timeout }, { peer }) => store.toTurn(await turns.wait(turn, timeout, peer.closed)),
    'turn.respond': async ({ turn, text }) => store.toTurn(await turns.respond(turn, text)),
    'turn.cancel': async ({ turn }) => store.toTurn(await turns.cancel(turn)),
    'turn.renew': ({ turn }) => store.toTurn(turns.renew(turn)),
    'turn.close': ({ turn }) =>
      store.toTurn(store.apply(turn, { kind: 'ended', state: 'closed', reason: 'Closed by you' })),
    'turn.retry-callback': ({ turn }) => {
      callbacks.retry(turn);
      return store.toTurn(store.get(turn));
    },
  };
}
