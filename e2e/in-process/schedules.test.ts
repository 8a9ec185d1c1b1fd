import { expect, test } from 'vitest';
import { failsWith, refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { HOUR } from './support/manual-time';
import { testTeam } from './support/team';

test('a schedule fires on time, and firings that come during its run are merged into that one', async () => {
  const { call, project: cwd, time, pending, allow, terminals } = await testCockpit();
  const start = time.now();
  await call('preferences.set', { parkRunsMinutes: 0 });
  await call('schedule.create', { name: 'hourly', every: '1h', agent: 'stand-in', cwd, prompt: 'tidy' });
  const occurrences = async () => (await call('schedule.show', { schedule: 'hourly' })).occurrences;
  await time.advance(HOUR - 1);
  expect(await occurrences()).toEqual([]);
  await time.advance(1);
  const [card] = await pending();
  await time.advance(2 * HOUR);
  await allow(card);
  await expect
    .poll(occurrences)
    .toMatchObject([{ dueAt: start + HOUR, merged: 2, missed: 0, run: { state: 'succeeded' } }]);

  await call('schedule.pause', { schedule: 'hourly' });
  await time.advance(2 * HOUR);
  expect([(await occurrences()).length, terminals.ran]).toEqual([1, ['tidy']]);
});

test.each(['closed', 'asleep'])(
  'firings that were missed while %s are shown, then skipped or run once',
  async (how) => {
    const { call, project: cwd, sandbox, kill, reopen, time, terminals } = await testCockpit();
    for (const whenMissed of ['skip', 'once'] as const)
      await call('schedule.create', {
        name: whenMissed,
        whenMissed,
        every: '1h',
        agent: 'stand-in',
        mode: 'auto',
        cwd,
        prompt: whenMissed,
      });
    if (how === 'closed') await kill();
    await time.sleep(5.5 * HOUR);
    if (how === 'closed') await reopen();
    const show = (schedule: string) => call('schedule.show', { schedule });
    await expect.poll(() => show('once')).toMatchObject({ occurrences: [{ missed: 5, run: { state: 'succeeded' } }] });
    expect(await show('skip')).toMatchObject({
      occurrences: [{ missed: 5, run: null }],
      nextAt: time.now() + HOUR / 2,
    });
    expect(terminals.ran).toEqual(['once']);
    expect((await sandbox.run(['schedule', 'show', 'skip'])).stdout).toContain('Skipped · 5 firings missed');
  },
);

test('a schedule goes on after the clock is set back', async () => {
  const { call, project: cwd, time } = await testCockpit();
  await call('schedule.create', { name: 'hourly', every: '1h', agent: 'stand-in', mode: 'auto', cwd, prompt: 'true' });
  time.setBack(8 * HOUR);
  await time.advance(1.5 * HOUR);
  await expect
    .poll(() => call('schedule.show', { schedule: 'hourly' }))
    .toMatchObject({ occurrences: [{ missed: 0, run: { state: 'succeeded' } }] });
});

test('a schedule keeps the rules that it was granted, less those revoked, until it is reauthorized', async () => {
  const cockpit = await testCockpit();
  const { call, project: cwd, pending } = cockpit;
  const allowTrue = () => call('rule.add', { cwd: [cwd], argv: ['true'] });
  const first = await allowTrue();
  const { id: schedule } = await call('schedule.create', {
    name: 'check',
    cron: '0 0 1 1 *',
    agent: 'stand-in',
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

test('a bad schedule is refused, and an agent’s needs a card', async () => {
  const team = await testTeam();
  const { sandbox, repo, call } = team;
  const create = (...when: string[]) =>
    sandbox.cli('schedule', 'create', '--name', 'x', '--agent', 'stand-in', '--cwd', repo.path, ...when, 'true');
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

test('a schedule fires on after its latest run was deleted', async () => {
  const { call, project: cwd } = await testCockpit();
  await call('schedule.create', { agent: 'stand-in', mode: 'auto', cwd, prompt: 'true', name: 'daily', every: '1d' });
  for (let round = 0; round < 2; round++) {
    await call('schedule.run-now', { schedule: 'daily' });
    const { occurrences } = await call('schedule.show', { schedule: 'daily' });
    expect(occurrences).toHaveLength(1);
    await call('run.wait', { run: occurrences[0]!.runId! });
    await call('run.delete', { run: occurrences[0]!.runId! });
  }
});

test('a removed workspace is not brought back by its schedule’s queued run', async () => {
  const { call, sandbox, project, pending, allow } = await testCockpit();
  await call('preferences.set', { maxRuns: 1 });
  const other = sandbox.folder('other');
  const first = await call('run.submit', { agent: 'stand-in', cwd: other, mode: 'ask', prompt: 'ls' });
  const [request] = await pending();
  await call('workspace.add', { dir: project });
  await call('schedule.create', { name: 'Nightly', every: '1h', agent: 'stand-in', cwd: project, prompt: 'ls' });
  await call('schedule.run-now', { schedule: 'Nightly' });

  expect((await sandbox.run(['workspace', 'remove', project])).stdout).toMatch(/Paused.*\n.*Nightly/);
  await allow(request);
  await expect.poll(() => call('run.show', { run: first.id })).toMatchObject({ state: 'succeeded' });
  expect(await call('run.list', {})).toMatchObject([{ state: 'cancelled' }, { id: first.id }]);
  expect(await call('workspace.list', {})).toMatchObject([{ path: other }]);
});
