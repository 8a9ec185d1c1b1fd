import { transcriptContract } from '../../../shared/features/transcripts/feature';
import { EMPTY_TRANSCRIPT, withEntries } from '../../../shared/features/transcripts/fold';
import { coalesced } from '../../../shared/lib/serial';
import { inertJson } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { fromStart, readEntries } from '../../agents/acp/transcript-reader';
import type { OptionChannel } from '../../agents/watcher';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import type { SessionRow } from '../../core/sessions/session-row';
import { PeerViews } from '../../foundation/api/peer-views';
import { watchFile } from '../../foundation/files/watch';
import { inBackground } from '../../foundation/log/log';
import { toMarkdown } from './markdown';

function transcriptOf({ launch }: SessionRow): string {
  if (launch.transcript) return launch.transcript;
  throw new CockpitError(
    'NOT_SUPPORTED',
    'That session has a terminal, not a transcript. See: wheelhouse session read',
  );
}

export const transcriptFeature = defineFeature({
  name: 'transcripts',
  contract: transcriptContract,
  create({ use }) {
    const { sessions, sessionStore: store } = use(sessionFeature);

    const views = new PeerViews<{ close(): void }>();

    async function optionsOf(id: string): Promise<OptionChannel> {
      const { options } = (await sessions.requireLive(id)).watcher;
      if (!options) throw new CockpitError('NOT_SUPPORTED', 'That agent’s options are chosen in its own terminal.');
      return options;
    }

    return {
      handlers: {
        'transcript.open': async ({ view, sessionId }, { peer }) => {
          const path = transcriptOf(store.select(sessionId));
          const tail = fromStart(path);
          const sendChanges = coalesced(async () => {
            const entries = await readEntries(tail);
            if (entries.length > 0) peer.send({ type: 'transcript', view, entries });
          });
          views.open(peer, view, { close: watchFile(path, () => inBackground('send a transcript', sendChanges())) });
          await sendChanges();
          return {};
        },
        'transcript.close': ({ view }, { peer }) => {
          views.close(peer, view);
          return {};
        },
        'session.transcript': async ({ session, format }) => {
          const row = store.select(session);
          const { items } = withEntries(EMPTY_TRANSCRIPT, await readEntries(fromStart(transcriptOf(row))));
          const text =
            format === 'md' ? toMarkdown(row.title, items) : items.map((item) => `${inertJson(item)}\n`).join('');
          return { name: `transcript-${row.number}.${format}`, text };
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
