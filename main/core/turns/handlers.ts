import type { turnCommands } from '../../../shared/features/turns/feature';
import type { OutputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { SessionStore } from '../sessions/session-store';
import type { Callbacks } from './callbacks';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';
import type { Turns } from './turns';

export function turnHandlers(
  turns: Turns,
  store: TurnStore,
  callbacks: Callbacks,
  sessions: SessionStore,
): Omit<HandlersFor<typeof turnCommands>, 'session.commands' | 'session.files'> {
  const show = (row: TurnRow): OutputOf<'turn.show'> => ({ ...store.toTurn(row), questions: turns.questionsOf(row) });
  return {
    send: async ({ session, text, callback: callbackUrl, ...more }) => {
      const turn = store.toTurn(await turns.send(sessions.select(session), text, { ...more, callbackUrl }));
      return { ...turn, turnId: turn.id };
    },
    'session.command': async ({ session, text }) => {
      await turns.runCommand(sessions.select(session), text);
      return {};
    },
    'turn.steer': async ({ turn, text }) => store.toTurn(await turns.steer(turn, text)),
    'turn.list': ({ session }) => store.of(sessions.select(session).id).map((row) => store.toTurn(row)),
    'turn.show': ({ turn }) => show(store.get(turn)),
    'turn.wait': async ({ turn, timeout }, { peer }) => show(await turns.wait(turn, timeout, peer.closed)),
    'turn.respond': async ({ turn, text, next = [] }, { caller }) => {
      if (caller.kind !== 'operator' && turns.questionsOf(store.get(turn))?.some(({ approves }) => approves))
        throw new CockpitError('FORBIDDEN', 'That question asks for a permission, which only the operator can give.');
      return store.toTurn(await turns.respond(turn, [text, ...next]));
    },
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
