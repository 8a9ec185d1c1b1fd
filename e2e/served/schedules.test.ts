import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal, testTeam } from '../support/team';

test('a scheduled run of real Claude Code waits for approval across a restart, and finishes once', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  sandbox.model.script('Nightly', [bash('echo ran >> count')]);
  await sandbox.cli(
    'schedule',
    'create',
    '--name',
    'nightly',
    '--every',
    '1s',
    '--zone',
    'Asia/Tokyo',
    '--agent',
    'claude',
    '--cwd',
    project,
    'Nightly',
  );
  const occurrences = async () => (await call('schedule.show', { schedule: 'nightly' })).occurrences;
  await expect.poll(occurrences).toMatchObject([{ run: { state: 'waiting_permission', mode: 'ask', request: {} } }]);
  await cockpit.kill();
  await cockpit.reopen();
  const { merged } = (await occurrences())[0];
  await expect.poll(async () => (await occurrences())[0].merged).toBeGreaterThan(merged);
  await call('schedule.pause', { schedule: 'nightly' });

  const [{ id: occurrence, revision, run }] = await occurrences();
  const decision = {
    occurrence,
    revision,
    request: run!.request!.id,
    fingerprint: run!.request!.fingerprint,
    decision: 'allow' as const,
    action: 'yes',
  };
  await expect(call('schedule.decide', { ...decision, revision: 2 })).rejects.toMatchObject(
    refusal('REVISION_CHANGED'),
  );
  await expect(call('schedule.decide', { ...decision, fingerprint: 'other' })).rejects.toMatchObject(
    refusal('FINGERPRINT_MISMATCH'),
  );
  for (let tries = 0; tries < 2; tries++)
    expect(await call('schedule.decide', decision)).toMatchObject({ decision: 'allow' });
  await expect(call('schedule.decide', { ...decision, decision: 'deny' })).rejects.toMatchObject(
    refusal('KEY_CONFLICT'),
  );
  expect(await call('run.wait', { run: run!.id })).toMatchObject({ state: 'succeeded' });
  expect([
    readIfThere(project, 'count'),
    (await occurrences()).length,
    (await call('session.list', {})).length,
  ]).toEqual(['ran\n', 1, 1]);
});

test('a schedule keeps the rules that it was granted, less those revoked, until it is reauthorized', async () => {
  const cockpit = await testCockpit();
  const { call, project: cwd, pending } = cockpit;
  const allowTrue = () => call('rule.add', { cwd: [cwd], argv: ['true'] });
  const first = await allowTrue();
  const { id: schedule } = await call('schedule.create', {
    name: 'check',
    cron: '0 0 1 1 *',
    agent: 'practice',
    cwd,
    prompt: 'true',
  });
  async function fire() {
    await call('schedule.run-now', { schedule });
    return (await call('run.list', {}))[0].id;
  }
  expect(await call('run.wait', { run: await fire() })).toMatchObject({ state: 'succeeded' });

  await call('rule.remove', { id: first.id });
  const second = await allowTrue();
  const asking = await fire();
  const [card] = await pending();
  await call('schedule.reauthorize', { schedule });
  expect(await call('run.show', { run: asking })).toMatchObject({ ruleIds: [first.id] });
  await cockpit.allow(card);
  await call('run.wait', { run: asking });
  expect(await call('run.wait', { run: await fire() })).toMatchObject({ state: 'succeeded', ruleIds: [second.id] });
});

test('firings that were missed while off are shown, then skipped or run once', async () => {
  const { call, project: cwd, sandbox, kill, reopen } = await testCockpit();
  for (const whenMissed of ['skip', 'once'] as const)
    await call('schedule.create', {
      name: whenMissed,
      whenMissed,
      every: '1h',
      agent: 'practice',
      mode: 'auto',
      cwd,
      prompt: `echo x >> ${whenMissed}`,
    });
  await kill();
  const db = new Sqlite(join(sandbox.data, 'wheelhouse.db'));
  db.exec('UPDATE schedules SET nextAt = nextAt - 5.5 * 3600000');
  db.close();
  await reopen();
  const show = (schedule: string) => call('schedule.show', { schedule });
  await expect.poll(() => show('once')).toMatchObject({ occurrences: [{ missed: 5, run: { state: 'succeeded' } }] });
  expect(await show('skip')).toMatchObject({
    occurrences: [{ missed: 5, run: null }],
    nextAt: expect.closeTo(Date.now() + 1_800_000, -6),
  });
  expect([readIfThere(cwd, 'once'), readIfThere(cwd, 'skip')]).toEqual(['x\n', null]);
  expect((await sandbox.run(['schedule', 'show', 'skip'])).stdout).toContain('Skipped · 5 firings missed');
});

test('a bad schedule is refused, and an agent’s needs a card', async () => {
  const team = await testTeam();
  const { sandbox, repo, call } = team;
  const create = (...when: string[]) =>
    sandbox.cli('schedule', 'create', '--name', 'x', '--agent', 'practice', '--cwd', repo.path, ...when, 'true');
  for (const cron of ['61 * * * *', 'every day', '0 0 31 2 *', '2030-01-01T00:00:00'])
    expect(await create('--cron', cron), cron).toMatchObject(failsWith('INVALID_CRON'));
  expect(await create('--cron', '* * * * *', '--zone', 'Mars/Olympus')).toMatchObject(failsWith('INVALID_ZONE'));
  expect(await create('--every', '5')).toMatchObject(failsWith('INVALID_INTERVAL'));
  expect(await create()).toMatchObject(failsWith('INVALID_INPUT'));
  expect(await call('schedule.list', {})).toEqual([]);

  const agent = await team.puppet();
  const created = agent.call('schedule.create', { name: 'mine', every: '1d', agent: 'puppet', prompt: 'true' });
  const [card] = await team.pending();
  expect(card.detail).toMatchObject({ input: { everySeconds: 86_400, mode: 'ask', prompt: 'true' } });
  await team.allow(card);
  expect(await created).toMatchObject({ askedBy: agent.id });
  await expect(agent.call('schedule.reauthorize', { schedule: 'mine' })).rejects.toMatchObject(refusal('FORBIDDEN'));
});
