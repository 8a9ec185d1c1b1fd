import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import { Conversation } from '../../../shared/features/transcripts/conversation';
import { transcriptContract } from '../../../shared/features/transcripts/feature';
import { IMAGE_TYPES, type TranscriptPage } from '../../../shared/features/transcripts/model';
import { coalesced } from '../../../shared/lib/serial';
import { inertJson } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import type { OptionChannel } from '../../agents/watcher';
import { approvalFeature } from '../../core/approvals/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { PeerViews } from '../../foundation/api/peer-views';
import { watchFile } from '../../foundation/files/watch';
import { inBackground } from '../../foundation/log/log';
import { callsIn } from './calls';
import { Copies } from './copies';
import { Follower } from './follower';
import { markdownTitle, toMarkdown } from './markdown';
import { logSource, turnSource, type Source } from './sources';

const ITEMS_AT_ONCE = 100;

const withoutImageData = (page: TranscriptPage): TranscriptPage => ({
  ...page,
  entries: page.entries.map((entry) => (entry.type === 'image' ? { ...entry, data: undefined } : entry)),
});

export const transcriptFeature = defineFeature({
  name: 'transcripts',
  contract: transcriptContract,
  migrations: [
    `CREATE TABLE transcripts (
      id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, thread TEXT NOT NULL,
      path TEXT NOT NULL, format TEXT NOT NULL, size INTEGER NOT NULL, source TEXT, cursors TEXT NOT NULL
    ) STRICT;
    CREATE INDEX transcriptsBySession ON transcripts (sessionId)`,
    `ALTER TABLE transcripts ADD COLUMN summarisedTo INTEGER NOT NULL DEFAULT 0;
    UPDATE transcripts SET summarisedTo = size`,
  ],
  create({ db, events, clock, folder, use }) {
    const { sessions, sessionStore: store } = use(sessionFeature);
    const { turnStore } = use(turnFeature);
    const { approvalStore } = use(approvalFeature);
    const copies = new Copies(db, folder.transcripts, store);
    const follower = new Follower(copies, sessions, store, events, clock);
    const views = new PeerViews<{ close(): void }>();

    /** The conversation as far as it has been copied. */
    function sourceOf(id: SessionId, thread?: string): Source {
      const session = store.select(id);
      const { conversations } = adapterOf(session.launch);
      if (!conversations)
        throw new CockpitError(
          'NOT_SUPPORTED',
          'That session has no conversation. For its screen, see: wheelhouse session read',
        );
      const path = session.launch.transcript;
      if (path && !thread) return logSource({ path, format: 'entries', size: Infinity });
      const copy = copies.find(id, thread);
      if (copy && copy.size > 0) return logSource(copy);
      return turnSource(thread || (conversations.log && isRunning(session)) ? [] : turnStore.of(id));
    }

    /** Brings the copy up to date first. If that fails, as on a full disk, what there is can still be read. */
    async function current(selector: string, thread?: string): Promise<Source> {
      const { id } = store.select(selector);
      await follower
        .update(id, thread)
        .catch((error: unknown) => copies.find(id, thread) ?? Promise.reject(error as Error));
      return sourceOf(id, thread);
    }

    async function wholeConversation(id: SessionId, thread?: string): Promise<Conversation> {
      const source = await current(id, thread);
      const conversation = new Conversation();
      for (let page = await source.after(0); ; page = await source.after(page.end)) {
        conversation.add(page.entries);
        if (page.isLast) break;
      }
      return conversation;
    }

    function watch(id: SessionId, thread: string | undefined, onChange: () => void): () => void {
      const subagentLog = thread && copies.find(id, thread)?.source;
      if (subagentLog)
        return watchFile(subagentLog, () =>
          inBackground('copy a log', follower.update(id, thread, subagentLog).then(onChange)),
        );
      const onGrown = (grown: SessionId): unknown => grown === id && onChange();
      follower.changes.on('grown', onGrown);
      const release = follower.keepCurrent(id);
      const unsubscribe = events.subscribe(({ event }) => event.type === 'turn.saved' && onGrown(event.turn.sessionId));
      return () => {
        follower.changes.off('grown', onGrown);
        release();
        unsubscribe();
      };
    }

    async function optionsOf(id: string): Promise<OptionChannel> {
      const { options } = (await sessions.requireLive(id)).watcher;
      if (!options) throw new CockpitError('NOT_SUPPORTED', 'That agent’s options are chosen in its own terminal.');
      return options;
    }

    return {
      provides: { wholeConversation, calls: callsIn(follower, current) },
      services: [follower],
      handlers: {
        'transcript.open': async ({ view, sessionId, thread, from }, { peer }) => {
          const { id } = store.select(sessionId);
          let [sent, isOpen] = [from, true];
          const sendNew = coalesced(async () => {
            while (isOpen) {
              const { entries, end, isLast } = withoutImageData(await sourceOf(id, thread).after(sent));
              if (end > sent) peer.send({ type: 'transcript', view, entries, end });
              sent = Math.max(sent, end);
              if (isLast) return;
            }
          });
          const stop = watch(id, thread, () => inBackground('send a transcript', sendNew()));
          views.open(peer, view, {
            close() {
              isOpen = false;
              stop();
            },
          });
          await sendNew();
          return {};
        },
        'transcript.close': ({ view }, { peer }) => {
          views.close(peer, view);
          return {};
        },
        'transcript.page': async ({ session, thread, before, after }) => {
          const source =
            before === undefined ? await current(session, thread) : sourceOf(store.select(session).id, thread);
          return withoutImageData(
            await (after === undefined ? source.before(before ?? Infinity) : source.after(after)),
          );
        },
        'transcript.image': async ({ session, thread, offset, index }) => {
          const { entries } = await sourceOf(store.select(session).id, thread).after(offset);
          const image = entries.filter((entry) => entry.type === 'image').filter((each) => each.offset === offset)[
            index
          ];
          const mediaType = IMAGE_TYPES.find((type) => type === image?.mediaType);
          return image?.data && mediaType ? { mediaType, data: image.data } : null;
        },
        'transcript.decisions': ({ session }) => approvalStore.decisionsIn(store.select(session).id),
        'session.transcript': async ({ session, format, thread }) => {
          const { id, title, number } = store.select(session);
          const conversation = await wholeConversation(id, thread);
          const decisions = approvalStore.decisionsIn(id);
          let text = format === 'md' ? markdownTitle(title) : '';
          for (const [index, item] of conversation.items.entries()) {
            text += format === 'md' ? toMarkdown(item, decisions) : `${inertJson(item)}\n`;
            if (index % ITEMS_AT_ONCE === 0) await letOthersRun();
          }
          return { name: `transcript-${number}.${format}`, text };
        },
        'session.options': async ({ session }) => (await optionsOf(store.select(session).id)).list(),
        'session.set-option': async ({ session, option, value }) => {
          const { id } = store.select(session);
          const options = await (await optionsOf(id)).set(option, value);
          // Only the operator's choices are applied again, never what the agent switched to by itself.
          const { launch } = store.select(id);
          store.update(id, { launch: { ...launch, options: { ...launch.options, [option]: value } } });
          return options;
        },
      },
    };
  },
});
