import { join } from 'node:path';
import { searchContract, TextKind, type SearchHit } from '../../../shared/features/search/feature';
import { wordsOf } from '../../../shared/features/search/text';
import { coalesced } from '../../../shared/lib/serial';
import { defineFeature } from '../feature';
import { sessionFeature } from '../sessions/feature';
import { Search } from './search';
import type { Found } from './text-index';
import { parsePlace } from './transcript-indexer';

// So that one talkative session does not push all the others out.
const PER_SESSION_AND_KIND = 3;
const CANDIDATES_PER_HIT = 4;

const lineOf = ({ sessionId, text }: Found): string => `${sessionId} ${text}`;

export const searchFeature = defineFeature({
  name: 'search',
  contract: searchContract,
  create({ events, clock, folder, appFolder, status, use }) {
    const { sessions, sessionStore: store } = use(sessionFeature);
    const paths = { store: folder.database, index: status.readOnly ? null : folder.searchIndex };
    const search = new Search(join(appFolder, 'main', 'search-worker.mjs'), paths, events, clock);

    // One at a time, since tmux passes no key on while it captures.
    const saveScreens = coalesced(async () => {
      for (const session of sessions.all()) await session.screen.save().catch(() => undefined);
    });

    return {
      provides: { search },
      services: [search],
      handlers: {
        search: async ({ text, session, kind: only, limit, quick }) => {
          const words = wordsOf(text);
          const sessionId = session === undefined ? undefined : store.select(session).id;
          if (words.length === 0) return [];
          if (!quick) await saveScreens();
          const kinds = only ? [only] : TextKind.options;
          const found = await search.find(
            kinds.map((kind) => ({ kind, words, sessionId, limit: limit * CANDIDATES_PER_HIT })),
          );

          const counts = new Map<string, number>();
          const documents = kinds.flatMap(
            (kind, index) => found[index]?.map((document) => ({ kind, ...document })) ?? [],
          );
          // A prompt or a last reply is in the conversation too.
          const inTurns = new Set(documents.filter(({ kind }) => kind === 'prompt' || kind === 'reply').map(lineOf));
          const ranked = documents
            .filter((document) => document.kind !== 'conversation' || !inTurns.has(lineOf(document)))
            .map((document) => {
              const group = `${document.kind} ${document.sessionId}`;
              counts.set(group, (counts.get(group) ?? 0) + 1);
              const isExtra = (counts.get(group) ?? 0) > PER_SESSION_AND_KIND;
              return { ...document, tier: document.kind === 'title' ? 0 : isExtra ? 2 : 1 };
            })
            .sort((a, b) => a.tier - b.tier || b.at - a.at);

          return ranked.slice(0, limit).flatMap(({ kind, sessionId, sourceId, text, at }): SearchHit[] => {
            // It may have been deleted while the worker searched.
            const row = store.find(sessionId);
            if (!row) return [];
            const about = { sessionRef: `@${row.number}`, sessionTitle: row.title, archived: row.archivedAt !== null };
            const source = kind === 'conversation' ? { id: sessionId, place: parsePlace(sourceId) } : { id: sourceId };
            return [{ kind, sessionId, ...source, ...about, snippet: text, at }];
          });
        },
      },
    };
  },
});
