import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal } from '../support/steps';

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
