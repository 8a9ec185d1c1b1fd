import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RETIRE_AFTER_MS } from '../../main/core/turns/reaper';
import { byId } from '../../shared/contract/feature';
import { MAX_LISTED_LENGTH } from '../../shared/features/approvals/abridge';
import { NO_RECORDS, recordsAfter, withoutOldSessions } from '../../shared/protocol/replica';
import { writeLongLog } from '../support/claude-log';
import { sourceText } from '../support/requests';
import { connectWith, refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { HOUR, SECOND } from './support/manual-time';

const sizeOf = (value: unknown) => JSON.stringify(value).length;

async function withWriter({ byRule = false } = {}) {
  const cockpit = await testCockpit();
  const session = await cockpit.start('stand-in');
  if (byRule) await cockpit.call('rule.add', { cwd: cockpit.project, edit: '**' });
  const { agent } = await cockpit.terminalOf(session);
  const write = (name: string, content: string) => agent.requestWrite(join(cockpit.project, name), content);
  const storedBytes = () =>
    Number(cockpit.db().pragma('page_count', { simple: true })) *
    Number(cockpit.db().pragma('page_size', { simple: true }));
  return { ...cockpit, session, agent, write, storedBytes };
}

test('a write of 19 KB that a rule allows is stored once, is found by its last line, and goes with its session', async () => {
  const { call, write, storedBytes, session, db, untilSettled } = await withWriter({ byRule: true });
  const before = storedBytes();
  let id = '';
  for (let n = 0; n < 20; n++) id = await write(`file-${n}.ts`, `${sourceText(19_000)}the end of ${n}.\n`);
  await untilSettled(id, { state: 'delivered' });
  // The rest is the row, and the events of the request and its session.
  expect((storedBytes() - before) / 20).toBeLessThan(1.5 * 19_000);
  expect(await call('approval.history', { search: 'end of 19.' })).toMatchObject([{ id, abridged: true }]);

  await call('session.stop', { session });
  await call('session.delete', { session });
  expect(db().prepare('SELECT id FROM approvalBodies').all()).toEqual([]);
});

test('lists, snapshots, events and receipts abridge a large request, which is whole when shown or exported', async () => {
  const { call, write, pending, approval, untilSettled, sandbox, db, project, restart } = await withWriter();
  const content = `${sourceText(300_000)}THE-END\n`;
  const writing = write('big.ts', content);
  const [card] = await pending();
  expect(card).toMatchObject({ abridged: true, summary: 'Create big.ts', detail: { files: [{ change: 'create' }] } });
  await sandbox.cli('approval', 'allow', card.id, '--fingerprint', card.fingerprint, '--key=once');
  await writing;
  await untilSettled(card.id, { state: 'delivered' });
  expect(readFileSync(join(project, 'big.ts'), 'utf8')).toBe(content);
  await restart();

  for (const carried of [
    await call('snapshot', {}),
    await call('approval.list', { all: true }),
    await call('approval.history', {}),
    (await call('events.list', { after: 0, limit: 1_000 })).events.filter(({ event }) => 'approval' in event),
    db().prepare('SELECT * FROM receipts').all(),
  ]) {
    expect(JSON.stringify(carried)).toContain(card.id);
    expect(sizeOf(carried)).toBeLessThan(MAX_LISTED_LENGTH);
  }
  const whole = await approval(card.id);
  expect([whole.abridged, whole.input.content]).toEqual([undefined, content]);
  expect((await sandbox.run(['approval', 'show', card.id])).stdout).toContain('+THE-END');
  expect(JSON.parse((await sandbox.run(['approval', 'export'])).stdout)).toEqual(whole);
});

test('a request below the limit stays whole everywhere', async () => {
  const { call, write, pending, approval, deny } = await withWriter();
  const writing = write('small.ts', sourceText(MAX_LISTED_LENGTH - 1_000));
  const [card] = await pending();
  const whole = await approval(card.id);
  expect([card.abridged, card.detail]).toEqual([undefined, whole.detail]);
  expect(await call('approval.history', {})).toEqual([whole]);
  await deny(card);
  await writing;
});

test('a large request follows its file, and a rule is tried on all of a long command', async () => {
  const { call, agent, session, send, project: cwd, pending, approval, allow, deny } = await withWriter();
  const path = join(cwd, 'big.ts');
  const writing = agent.requestWrite(path, sourceText(20_000));
  const [card] = await pending();
  writeFileSync(path, 'made by hand\n');
  await expect(allow(card)).rejects.toMatchObject(refusal('FINGERPRINT_MISMATCH'));
  const changed = await approval(card.id);
  expect(changed.fingerprint).not.toBe(card.fingerprint);
  expect(sizeOf(changed.detail)).toBeGreaterThan(20_000);
  await deny(changed);
  await writing;

  for (const end of ['', '; rm x']) {
    const turn = await send(session, `touch ${'a'.repeat(100)} `.repeat(160) + end);
    await deny((await pending())[0]);
    await call('turn.wait', { turn: turn.id });
  }
  expect(await call('rule.preview', { cwd, argv: ['touch'], prefix: true })).toMatchObject({ examined: 3, matched: 1 });
});

test('an export comes in parts, which together are the whole in order', async () => {
  const { call, write, sandbox, untilSettled } = await withWriter({ byRule: true });
  const ids: string[] = [];
  for (let n = 0; n < 5; n++) ids.push(await write(`file-${n}.ts`, `mark-${n % 2}\n${sourceText(300_000)}`));
  await untilSettled(ids[4], { state: 'delivered' });
  const idsIn = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line).id : []));

  const first = await call('approval.export', { after: 0 });
  expect(idsIn(first.text)).toEqual(ids.slice(0, 2));
  expect(idsIn((await call('approval.export', { after: first.next })).text)).toEqual(ids.slice(2, 4));
  expect(idsIn((await sandbox.run(['approval', 'export'])).stdout)).toEqual(ids);
  const found = await sandbox.run(['approval', 'export', '--search=mark-0']);
  expect(idsIn(found.stdout)).toEqual([ids[0], ids[2], ids[4]]);
  expect(await sandbox.cli('approval', 'export', '--format=csv')).toEqual(
    await call('approval.export', { format: 'csv' }),
  );
});

test('a replica keeps every waiting request, and only the latest settled ones', async () => {
  const { start, pending } = await testCockpit();
  await start('stand-in', 'true');
  const [waiting] = await pending();
  const byHand = { ...waiting, id: 'by hand', settledAt: 0 };
  const rule = { id: 'rule', text: 'true' };
  const byRule = Array.from({ length: 500 }, (_each, n) => ({ ...waiting, id: `${n}`, settledAt: n + 1, rule }));
  let records = NO_RECORDS;
  for (const approval of [waiting, byHand, ...byRule])
    records = { ...records, ...recordsAfter(records, { type: 'approval.saved', approval }) };
  const kept = [waiting, byHand, ...byRule.slice(-100)].map(({ id }) => id);
  expect(Object.keys(records.approvals).sort()).toEqual(kept.sort());
});

test('a replica keeps each host’s latest archived sessions, and older ones only while they are in use', async () => {
  const { start, pending, show, call } = await testCockpit();
  const session = await show(await start('stand-in', 'true'));
  const [[request], [turn]] = [await pending(), await call('turn.list', { session: session.id })];
  const past = (id, lastActivityAt, more = {}) => ({
    ...session,
    id,
    lastActivityAt,
    archivedAt: 1,
    process: 'exited',
    ...more,
  });
  const recent = Array.from({ length: 100 }, (_each, n) => past(`${n}`, n + 1));
  const spared = [
    past('running', 0, { process: 'live' }),
    past('current', 0, { archivedAt: null }),
    past('on a host', 0, { host: 'box' }),
    ...['shown', 'asking', 'sent to', 'worker'].map((id) => past(id, 0)),
  ];
  const records = withoutOldSessions(
    {
      ...NO_RECORDS,
      sessions: byId([...recent, ...spared, past('old', 0)]),
      approvals: byId([{ ...request, sessionId: 'asking' }]),
      tasks: byId([{ id: 'task', coordinatorId: null, review: null, workers: ['worker'] }]),
      turns: byId([
        { ...turn, id: 'open', sessionId: 'sent to', endedAt: null },
        { ...turn, id: 'over', sessionId: 'old', endedAt: 1 },
      ]),
    },
    ['shown'],
  );
  expect(records.sessions).toEqual(byId([...recent, ...spared]));
  expect(Object.keys(records.turns)).toEqual(['open']);
});

test('the window’s snapshot has an archived session only while a panel of any kind shows it', async () => {
  const { start, call } = await testCockpit();
  const ids = [await start('stand-in'), await start('stand-in'), await start('stand-in')];
  for (const session of ids) await call('session.archive', { session, stop: true });
  const { layout } = await call('preferences.show', {});
  await call('preferences.set', { layout: { ...layout, panels: [ids[0], `transcript/${ids[1]}`] } });
  const { sessions } = await call('snapshot', { archived: false });
  expect(sessions.map(({ id }) => id).sort()).toEqual(ids.slice(0, 2).sort());
});

test('an import tells its progress, lets other calls in, and makes no session twice', async () => {
  const { call, project: cwd, sandbox, db } = await testCockpit();
  for (let n = 0; n < 50; n++) writeLongLog(sandbox.home, cwd, `Conversation ${n}`, 1);
  const client = await connectWith(sandbox, readFileSync(join(sandbox.data, 'operator.token'), 'utf8'));
  const told: number[][] = [];
  const stored: unknown[] = [];
  client.listen((message) => {
    if (message.type !== 'progress') return;
    told.push([message.done, message.total]);
    stored.push(db().prepare('SELECT count(*) FROM sessions').pluck().get());
  });
  expect(await client.call('session.import', { cwd, progress: true })).toHaveLength(50);
  expect(told).toEqual([20, 40, 50].map((done) => [done, 50]));
  expect(stored[0]).toBeLessThan(50);

  for (let n = 0; n < 30; n++) writeLongLog(sandbox.home, cwd, `Another ${n}`, 1);
  const both = await Promise.all([call('session.import', { cwd }), call('session.import', { cwd })]);
  expect(both.flat()).toHaveLength(30);
  const copied = async () => (await call('session.list', {})).filter(({ latest }) => latest === 'The end.');
  await expect.poll(copied, { timeout: 25_000 }).toHaveLength(80);
});

test('a session that has ended keeps no timer', async () => {
  const { call, project, time, start, terminalOf } = await testCockpit();
  const before = time.timers.size;
  const session = await start('stand-in');
  (await terminalOf(session)).agent.reportLog(join(project, 'log.jsonl'));
  await call('session.archive', { session, stop: true });
  expect(time.timers.size).toBeGreaterThan(before);
  await time.advance(SECOND);
  expect(time.timers.size).toBe(before);
});

test('a schedule that fires often leaves no session in the rail', async () => {
  const { call, project: cwd, time, terminals } = await testCockpit();
  await call('schedule.create', { name: 'hourly', every: '1h', agent: 'stand-in', mode: 'auto', cwd, prompt: 'tidy' });
  const succeeded = async () =>
    (await call('schedule.show', { schedule: 'hourly' })).occurrences.filter(({ run }) => run?.state === 'succeeded');
  for (let firing = 1; firing <= 6; firing++) {
    await time.advance(firing === 1 ? HOUR : HOUR - RETIRE_AFTER_MS);
    await expect.poll(succeeded).toHaveLength(firing);
    await time.advance(RETIRE_AFTER_MS);
    await expect.poll(() => call('session.archived', { limit: 10 })).toMatchObject({ total: firing });
  }
  expect(terminals.ran).toHaveLength(6);
  const { sessions } = await call('snapshot', {});
  expect(sessions.filter(({ archivedAt }) => archivedAt === null)).toEqual([]);
});
