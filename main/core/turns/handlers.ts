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
): Omit<HandlersFor<typeof turnCommands>, 'session.commands' | 'session.files'> {
  return {
    send: async ({ session, text, images, callback }) => {
      const turn = store.toTurn(await turns.send(sessions.select(session), text, { images, callbackUrl: callback }));
      return { ...turn, turnId: turn.id };
    },
    'session.command': async ({ session, text }) => {
      await turns.runCommand(sessions.select(session), text);
      return {};
    },
    'turn.steer': async ({ turn, text }) => store.toTurn(await turns.steer(turn, text)),
    'turn.list': ({ session }) => store.of(sessions.select(session).id).map((row) => store.toTurn(row)),
    'turn.show': ({ turn }) => store.toTurn(store.get(turn)),
    'turn.wait': async ({ turn, timeout }, { peer }) => store.toTurn(await turns.wait(turn, timeout, peer.closed)),
    'turn.respond': async ({ turn, text }) => store.toTurn(await turns.respond(turn, text)),
    'turn.cancel': async ({ turn, queued }) => store.toTurn(await turns.cancel(turn, queued)),
    'turn.retry': async ({ turn, atReset = false }) => store.toTurn(await turns.retry(turn, atReset)),
    'turn.renew': ({ turn }) => store.toTurn(turns.renew(turn)),
    'turn.close': ({ turn }) =>
      store.toTurn(store.apply(turn, { kind: 'ended', state: 'closed', reason: 'Closed by you' })),
    'turn.retry-callback': ({ turn }) => {
      callbacks.retry(turn);
      return store.toTurn(store.get(turn));
    },
  };
}
