import { setImmediate } from 'node:timers/promises';
import type { SessionId } from '../../../shared/contract/ids';
import { usageContract } from '../../../shared/features/usage/feature';
import type { Usage, Use } from '../../../shared/features/usage/model';
import { dayStarts } from '../../../shared/lib/days';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { toSession } from '../../core/sessions/session-row';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';

// Keys wait while the store is read, so it is read in parts.
const TURNS_AT_ONCE = 500;

const NONE: Use = { turns: 0, input: 0, cached: 0, output: 0 };

interface Spent extends Omit<Use, 'turns'> {
  sessionId: SessionId;
  at: number;
}

const SPENT = `
  SELECT sessionId, coalesce(endedAt, sentAt, createdAt) AS at,
    result ->> '$.tokens.input' AS input, result ->> '$.tokens.cached' AS cached, result ->> '$.tokens.output' AS output
  FROM turns WHERE rowid > ? AND rowid <= ? AND at >= ? AND input IS NOT NULL`;

async function* spentSince(db: Database, since: number): AsyncGenerator<Spent> {
  const last = prepared<[], number | null>(db, 'SELECT max(rowid) FROM turns').pluck().get() ?? 0;
  const part = prepared<[number, number, number], Spent>(db, SPENT);
  for (let after = 0; after < last; after += TURNS_AT_ONCE) {
    yield* part.all(after, after + TURNS_AT_ONCE, since);
    await setImmediate();
  }
}

function add(use: Use, { input, cached, output }: Spent): void {
  use.turns += 1;
  use.input += input;
  use.cached += cached;
  use.output += output;
}

export const usageFeature = defineFeature({
  name: 'usage',
  contract: usageContract,
  create({ db, clock, use }) {
    const { sessionStore: store } = use(sessionFeature);

    return {
      handlers: {
        usage: async ({ days: count, session }) => {
          const only = session === undefined ? undefined : store.select(session).id;
          const total = { ...NONE };
          // Sweden writes dates as ISO 8601 does, and this keeps the local time zone.
          const days = dayStarts(count, clock.now()).map((start) => ({
            start,
            date: new Date(start).toLocaleDateString('sv'),
            ...NONE,
          }));
          const bySession = new Map<string, Use>();
          for await (const spent of spentSince(db, days[0]?.start ?? 0)) {
            const day = days.findLast(({ start }) => start <= spent.at);
            if (!day || (only !== undefined && spent.sessionId !== only)) continue;
            const own = bySession.get(spent.sessionId) ?? { ...NONE };
            bySession.set(spent.sessionId, own);
            for (const use of [total, day, own]) add(use, spent);
          }
          const sessions = [...bySession].flatMap(([sessionId, use]): Usage['sessions'] => {
            const row = store.find(sessionId);
            return row ? [{ sessionId, title: toSession(row).title, agent: row.agent, ...use }] : [];
          });
          return { total, days, sessions: sessions.sort((a, b) => b.input + b.output - a.input - a.output) };
        },
      },
    };
  },
});
