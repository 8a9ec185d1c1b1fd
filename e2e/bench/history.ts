import { test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { compare, median, report } from './support/report';
import { addArchived, copyRow, editStore } from './support/workload';

const WORDS = "'npm test' || ' src/module' || (n % 977) || '/part' || (n % 31) || '.test.ts ticket-' || n";
// Ten times the history is ten times as long, at 300 requests a day.
const AGE = (count: number, everyMs: number) => `createdAt - (${count} - n) * ${everyMs}`;

/** A store with `scale` times 100,000 events, 10,000 approvals, 2,000 turns and 1,000 archived sessions. */
async function withHistory(scale: number) {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice');
  const turn = await cockpit.send(session, 'true');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilTurn(turn.id, { state: 'completed' });
  await cockpit.served().stop();
  editStore(cockpit.sandbox, (db) => {
    const [approvals, turns, sessions] = [10_000 * scale, 2_000 * scale, 1_000 * scale];
    addArchived(db, session, sessions);
    const sessionId = `'old-' || (n % ${sessions} + 1)`;
    const asked = AGE(approvals, 288_000);
    copyRow(db, 'approvals', 'true', approvals, {
      id: "'approval-' || n",
      sessionId,
      detail: `json_set(detail, '$.command', ${WORDS})`,
      createdAt: asked,
      decidedAt: asked,
      settledAt: asked,
    });
    copyRow(db, 'turns', 'true', turns, {
      id: "'turn-' || n",
      sessionId,
      nativeKey: "'key-' || n",
      text: `'Please fix ' || ${WORDS}`,
      createdAt: AGE(turns, 1_440_000),
    });
    copyRow(db, 'events', "event ->> 'type' = 'approval.saved'", 100_000 * scale, { seq: 'NULL' });
  });
  await cockpit.reopen();
  const began = performance.now();
  await cockpit.call('search', { text: 'anything' });
  report(`Building the index at ${scale} ×, s`, ((performance.now() - began) / 1_000).toFixed(1));
  return cockpit;
}

const search = (text: string) => (cockpit: TestCockpit) => cockpit.call('search', { text, quick: true });

const CALLS: Record<string, (cockpit: TestCockpit) => Promise<unknown>> = {
  'The window’s snapshot': ({ call }) => call('snapshot', { archived: false }),
  'A page of the archive': ({ call }) => call('session.archived', { limit: 100 }),
  'Pending requests': ({ call }) => call('approval.list', {}),
  'A page of the history': ({ call }) => call('approval.history', {}),
  'The history’s chart': ({ call }) => call('approval.stats', {}),
  'History search': ({ call }) => call('approval.history', { search: 'module12' }),
  'Search, a common word': search('npm test'),
  'Search, a rare word': search('ticket-1234'),
  'Search, no match': search('marmalade'),
  'Search, no match, two Chinese characters': search('数据'),
  'Search, no match, two letters': search('zq'),
};

test('ten times the history', async () => {
  const stores = [await withHistory(1), await withHistory(10)];
  for (const [name, ask] of Object.entries(CALLS)) {
    const [small, large]: number[][] = [[], []];
    for (let round = 0; round < 5; round++) {
      for (const [index, cockpit] of stores.entries()) {
        const times: number[] = [];
        for (let count = 0; count < 5; count++) {
          const began = performance.now();
          await ask(cockpit);
          times.push(performance.now() - began);
        }
        [small, large][index].push(median(times));
      }
    }
    compare(`${name}, ms`, large, small, 2);
  }
});
