import { conversationContract } from '../../../shared/features/conversations/feature';
import { PastConversation } from '../../../shared/features/sessions/model';
import { endPrivateServer, foldersLost } from '../../terminals/tmux/lost-access';
import { agentFeature } from '../agents/feature';
import { defineFeature } from '../feature';
import { sessionFeature } from '../sessions/feature';
import { toSession } from '../sessions/session-row';
import { workspaceFeature } from '../workspaces/feature';
import { Adoption } from './adoption';
import { BackgroundSessions } from './background-sessions';
import { Discovery } from './discovery';
import { PastConversations } from './past';
import { Resumer } from './resumer';
import { TypedAgents } from './typed-agents';

export const conversationFeature = defineFeature({
  name: 'conversations',
  contract: conversationContract,
  create({ clock, events, environment, folder, use }) {
    const { agents } = use(agentFeature);
    const { sessions, sessionStore: store, launcher, adoptedPanes } = use(sessionFeature);
    const { workspaces } = use(workspaceFeature);
    const discovery = new Discovery(agents, sessions, environment, folder);
    const adoption = new Adoption(discovery, adoptedPanes, launcher, sessions, store);
    const resumer = new Resumer(discovery, launcher, sessions, store);
    const background = new BackgroundSessions(agents, launcher, resumer, sessions, store);
    const past = new PastConversations(agents, launcher, store, events);

    async function endTmuxSessions(): Promise<void> {
      const inTmux = sessions.all().filter(({ terminal, launch }) => terminal.incarnation.pane && !launch.adopted);
      await endPrivateServer(folder);
      await Promise.all(inTmux.map(({ terminal }) => terminal.ended));
    }

    return {
      provides: { resumer },
      services: [new TypedAgents(adoption, sessions, clock)],
      handlers: {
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
        'session.resume-all': async ({ restart }) => {
          if (restart) await endTmuxSessions();
          return (await resumer.resumeAll()).map(({ row, error }) => ({ session: toSession(row), error }));
        },
        'session.lost-access': () =>
          foldersLost(
            folder,
            environment,
            workspaces.list().map(({ path }) => path),
          ),
        'session.discover': async ({ socket }) => [
          ...(await discovery.search(socket)).map(({ found }) => found),
          ...(socket ? [] : await background.list()),
        ],
        'session.open-background': async ({ background: id, move }) =>
          toSession(await (move ? background.move(id) : background.attach(id))),
        'session.adopt': async ({ pane, socket }) => toSession(await adoption.adopt(pane, socket)),
        'session.release': async ({ session }) => toSession(await adoption.release(store.select(session))),
        'session.past': async ({ cwd }) => (await past.list(cwd)).map((each) => PastConversation.parse(each)),
        'session.import': async ({ cwd, conversation, progress }, { peer }) => {
          const tell = (done: number, total: number): void => {
            if (progress) peer.send({ type: 'progress', done, total });
          };
          return (await past.import(cwd, conversation, tell)).map(toSession);
        },
      },
    };
  },
});
