import { expect, test } from 'vitest';
import { testCockpit } from './support/cockpit';

test('tokens add up by local day and by session, over more turns than are read at once', async () => {
  const cockpit = await testCockpit();
  const small = await cockpit.start('stand-in', undefined, { title: 'small' });
  const large = await cockpit.start('stand-in', undefined, { title: 'large' });
  const midnight = new Date(cockpit.time.now()).setHours(0, 0, 0, 0);
  const db = cockpit.db();
  const insert = db.prepare(`
    INSERT INTO turns (id, sessionId, origin, text, state, result, createdAt, endedAt)
    VALUES (hex(randomblob(8)), ?, 'terminal', '', 'completed', ?, 0, ?)`);
  const spend = (session: string, endedAt: number, tokens: object | null) =>
    insert.run(session, JSON.stringify({ message: null, tokens }), endedAt);
  db.transaction(() => {
    spend(small, midnight - 1, { input: 7, cached: 0, output: 3 });
    spend(small, midnight - 5 * 86_400_000, { input: 9_000, cached: 0, output: 9_000 });
    spend(small, midnight, null);
    for (let turn = 0; turn < 1_001; turn++) spend(large, midnight, { input: 10, cached: 4, output: 1 });
  }).immediate();

  const yesterday = { turns: 1, input: 7, cached: 0, output: 3 };
  const today = { turns: 1_001, input: 10_010, cached: 4_004, output: 1_001 };
  expect(await cockpit.call('usage', { days: 2 })).toMatchObject({
    total: { turns: 1_002, input: 10_017, output: 1_004 },
    days: [yesterday, { start: midnight, ...today }],
    sessions: [
      { sessionId: large, title: 'large', ...today },
      { sessionId: small, ...yesterday },
    ],
  });
  const { stdout } = await cockpit.sandbox.run(['usage', '--session', small]);
  expect(stdout).toMatch(/^Total +2 +9,007 +0 +9,003$/m);
});
