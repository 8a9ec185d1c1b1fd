import { turnContract } from '../../../shared/features/turns/feature';
import { agentFeature } from '../agents/feature';
import { approvalFeature } from '../approvals/feature';
import { conversationFeature } from '../conversations/feature';
import { draftFeature } from '../drafts/feature';
import { defineFeature } from '../feature';
import { preferenceFeature } from '../preferences/feature';
import { sessionFeature } from '../sessions/feature';
import { Callbacks } from './callbacks';
import { Deliveries } from './deliveries';
import { completeFile } from './file-completion';
import { turnHandlers } from './handlers';
import { followLogins } from './logins';
import { MIGRATIONS } from './migrations';
import { Notices } from './notices';
import { Reaper } from './reaper';
import { TurnStore } from './turn-store';
import { TurnTracker } from './turn-tracker';
import { TurnWriter } from './turn-writer';
import { Turns } from './turns';

export const turnFeature = defineFeature({
  name: 'turns',
  contract: turnContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, folder, environment, use }) {
    const { sessions, sessionStore } = use(sessionFeature);
    const { resumer } = use(conversationFeature);
    const { approvals, approvalStore } = use(approvalFeature);
    const deliveries = new Deliveries(db, clock);
    const store = new TurnStore(db, events, deliveries, sessionStore, clock);
    const turns = new Turns({ store, events, clock, resumer, sessions, sessionStore, approvals, approvalStore });
    const writer = new TurnWriter(store, sessions, sessionStore, resumer, clock);
    const tracker = new TurnTracker(store, writer, sessionStore, approvalStore, sessions, events, clock);
    const notices = new Notices(store, sessionStore, events);
    const callbacks = new Callbacks(deliveries, store, events, folder.callbackSecret, clock);
    const reaper = new Reaper(sessions, sessionStore, store, use(preferenceFeature).preferences, events, clock, folder);
    const { drafts } = use(draftFeature);
    store.changes.on('changed', (before, { sessionId, endedAt, steering }) => {
      if (before.endedAt === null && endedAt !== null)
        for (const text of steering) drafts.addToMessage(sessionId, text);
    });
    followLogins(use(agentFeature).health, sessionStore, store);
    sessions.events.on('prompt', (sessionId, text) => store.enqueue({ sessionId, text }));
    return {
      provides: { turns, turnStore: store, notices, reaper },
      services: [callbacks, writer, tracker, notices, reaper],
      handlers: {
        ...turnHandlers(turns, store, callbacks, sessionStore),
        'session.commands': ({ session }) =>
          sessions.find(sessionStore.select(session).id)?.watcher.commands?.list() ?? [],
        'session.files': ({ session, text }) => completeFile(sessionStore.select(session).cwd, text, environment),
      },
      snapshot: () => ({ turns: store.open().map((row) => store.toTurn(row)) }),
    };
  },
});
