import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { HOUR } from './support/manual-time';
import { LONG_WORK } from './support/stand-in-agent';

async function withHealth() {
  const cockpit = await testCockpit();
  const healthOf = async (name: string) =>
    (await cockpit.call('agent.list', {})).find((each) => each.name === name)!.health;
  const check = async (name: string, ifStale = false) =>
    (await cockpit.call('agent.check', { name, ifStale }))[0]!.health;
  return { ...cockpit, healthOf, check };
}

test('a check outlasts a crash, is renewed only when old, and does not hide that a program came or went', async () => {
  const { call, check, healthOf, restart, time, sandbox } = await withHealth();
  expect(await healthOf('stand-in')).toBeNull();
  const first = await check('stand-in', true);
  expect(first).toEqual({ state: 'fine', advice: '', checkedAt: time.now() });
  await restart();
  await time.advance(HOUR - 1);
  expect(await check('stand-in', true)).toEqual(first);
  await time.advance(HOUR);
  expect(await healthOf('stand-in')).toEqual(first);
  expect(await check('stand-in', true)).toMatchObject({ checkedAt: time.now() });

  const command = join(sandbox.home, 'later');
  await call('profile.add', { name: 'later', agent: 'stand-in', command });
  expect(await check('later')).toMatchObject({ state: 'missing', advice: expect.stringContaining(command) });
  writeFileSync(command, '', { mode: 0o755 });
  expect(await healthOf('later')).toBeNull();
  await expect(check('nobody')).rejects.toMatchObject(refusal('AGENT_UNKNOWN'));
});

test('a refused login marks only that profile, blocks no start, and stays until a turn completes', async () => {
  const { call, check, healthOf, start, send, untilTurn, converse, terminalOf, time } = await withHealth();
  await call('profile.add', { name: 'work', agent: 'stand-in' });
  const session = await start('work', undefined, { mode: 'auto' });
  async function refuse() {
    const { id } = await send(session, LONG_WORK);
    await untilTurn(id, { state: 'working' });
    (await terminalOf(session)).agent.fail('401', { kind: 'login', resetsAt: null });
    await untilTurn(id, { state: 'failed' });
  }
  await refuse();
  await time.advance(2 * HOUR);
  expect(await check('work', true)).toMatchObject({ state: 'logged-out', advice: expect.stringContaining('log in') });
  expect(await healthOf('stand-in')).toBeNull();
  await converse(await start('work', undefined, { mode: 'auto' }), 'ls');
  expect(await healthOf('work')).toMatchObject({ state: 'fine' });

  await refuse();
  await call('profile.add', { name: 'work', agent: 'stand-in', env: ['KEY=new'] });
  expect(await healthOf('work')).toBeNull();
  await refuse();
  expect(await healthOf('work')).toBeNull();
});

test('a profile’s own check is run only when asked or at a start, and its result is kept', async () => {
  const { call, check, healthOf, start, sandbox, time } = await withHealth();
  const disk = join(sandbox.home, 'disk');
  await call('profile.add', { name: 'work', agent: 'stand-in', check: ['test', '-e', disk], advice: 'Mount it.' });
  expect(await check('work', true)).toMatchObject({ state: 'fine' });
  await expect(start('work')).rejects.toMatchObject(refusal('HEALTH_CHECK_FAILED'));
  await time.advance(HOUR);
  expect(await check('work', true)).toMatchObject({ state: 'check-failed' });
  for (const name of [['work'], []])
    expect((await sandbox.run(['agent', 'check', ...name])).stdout).toMatch(/^work .*Not ready.*Mount it\./m);
  writeFileSync(disk, '');
  await start('work');
  expect(await healthOf('work')).toMatchObject({ state: 'fine' });
});
