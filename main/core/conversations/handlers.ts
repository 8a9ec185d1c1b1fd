import type { conversationCommands } from '../../../shared/features/conversations/commands';
import { PastConversation } from '../../../shared/features/sessions/model';
import type { HandlersFor } from '../../foundation/api/handlers';
import { toSession } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Adoption } from './adoption';
import type { Discovery } from './discovery';
import type { PastConversations } from './past';
import type { Resumer } from './resumer';

interface Parts {
  store: SessionStore;
  sessions: Sessions;
  discovery: Discovery;
  adoption: Adoption;
  resumer: Resumer;
  past: PastConversations;
}

export function conversationHandlers({
  store,
  sessions,
  discovery,
  adoption,
  resumer,
  past,
}: Parts): HandlersFor<typeof conversationCommands> {
  return {
    'session.verify': async ({ session }) => {
      const { id } = store.select(session);
      const finding = await (await sessions.whenStarted(id))?.verify();
      return {
        ...(finding?.identity ?? toSession(store.select(id)).identity),
        evidence: finding?.evidence ?? [],
        history: store.bindingHistory(id),
      };
    },
    'session.confirm': async ({ session, conversation }) =>
      toSession(await adoption.confirm(store.select(session).id, conversation)),
    'session.resume': async ({ session }) => toSession(await resumer.resume(store.select(session).id)),
    'session.resume-all': async () =>
      (await resumer.resumeAll()).map(({ row, error }) => ({ session: toSession(row), error })),
    'session.discover': async ({ socket }) => (await discovery.search(socket)).map(({ found }) => found),
    'session.adopt': async ({ pane, socket }) => toSession(await adoption.adopt(pane, socket)),
    'session.release': async ({ session }) => toSession(await adoption.release(store.select(session))),
    'session.past': async ({ cwd }) => (await past.list(cwd)).map((each) => PastConversation.parse(each)),
    'session.import': async ({ cwd, conversation }) => (await past.import(cwd, conversation)).map(toSession),
  };
}
