import { stripVTControlCharacters } from 'node:util';
import type { sessionCommands } from '../../../shared/features/sessions/feature';
import type { Session } from '../../../shared/features/sessions/model';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Launcher } from './launcher';
import { toSession, type SessionRow } from './session-row';
import type { SessionStore } from './session-store';
import type { Sessions } from './sessions';

export function sessionHandlers(
  sessions: Sessions,
  store: SessionStore,
  launcher: Launcher,
): HandlersFor<typeof sessionCommands> {
  const change = (selector: string, patch: Partial<SessionRow>): Session =>
    toSession(store.update(store.select(selector).id, patch));

  return {
    'session.new': async (input) => toSession(await launcher.startSession(input)),
    'session.list': () => store.list(),
    'session.archived': ({ filter, limit }) => store.archived(filter, limit),
    'session.show': ({ session }) => toSession(store.select(session)),
    'session.stop': async ({ session }) => toSession(await sessions.stop(store.select(session).id)),
    'session.archive': async ({ session, stop }) => {
      const { id, archivedAt } = store.select(session);
      if (stop) await sessions.stop(id);
      return change(id, { archivedAt: archivedAt ?? store.clock.now() });
    },
    'session.unarchive': ({ session }) => change(session, { archivedAt: null }),
    'session.rename': ({ session, title }) => change(session, { title, titleSource: 'operator' }),
    'session.role': ({ session, role }) => change(session, { role: role || null }),
    'session.mark-read': ({ session }) => toSession(store.markRead(store.select(session).id)),
    'session.delete': async ({ session }) => {
      const row = store.select(session);
      await sessions.delete(row);
      return { ...toSession(row), actions: [] };
    },
    'session.read': async ({ session, lines }) => {
      const { id } = store.select(session);
      const live = await sessions.whenStarted(id);
      const text = await live?.terminal.read({ historyLines: lines }).catch(async (error: unknown) => {
        // It may have ended since the look-up.
        if (await sessions.whenStarted(id)) throw error;
      });
      const screen = text ?? stripVTControlCharacters(store.screens.get(id)).trimEnd();
      return { text: screen.split('\n').slice(-lines).join('\n') };
    },
    'session.type': async ({ session, text }) => {
      await (await sessions.requireLive(store.select(session).id)).type(text, 'utf8');
      return {};
    },
  };
}
