import { expect, test } from 'vitest';
import { refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { DAY } from './support/manual-time';
import { testTeam } from './support/team';

const TERMS = { title: 'Once', spec: 'Do it' };

test('a repeat gives the first result and does nothing, also at the same moment and after a restart', async () => {
  const { call, project: cwd, restart } = await testCockpit();
  const create = () => call('task.create', { cwd, ...TERMS }, 'key');
  const [first, second] = await Promise.all([create(), create()]);
  await call('task.close', { task: first.id, revision: first.revision });
  await restart();
  expect([second, await create()]).toEqual([first, first]);
  expect(await call('task.list', {})).toMatchObject([{ id: first.id, status: 'closed' }]);
});

test('a key is for one request, unless that was refused', async () => {
  const { call, project: cwd } = await testCockpit();
  await expect(call('task.create', { cwd: '/no/such', ...TERMS }, 'key')).rejects.toMatchObject(
    refusal('FOLDER_NOT_FOUND'),
  );
  await call('task.create', { cwd, ...TERMS }, 'key');
  await expect(call('task.create', { cwd, ...TERMS, title: 'Other' }, 'key')).rejects.toMatchObject(
    refusal('KEY_CONFLICT'),
  );
  await expect(call('preferences.set', { theme: 'dark' }, 'key')).rejects.toMatchObject(refusal('KEY_CONFLICT'));
  expect(await call('task.list', {})).toMatchObject([TERMS]);
});

test('each caller has its own keys', async () => {
  const { call, puppet, create, task } = await testTeam();
  const coordinator = await puppet();
  const { id } = await create({ coordinator: coordinator.id });
  const child = { parent: id, ...TERMS };
  const [ours, theirs] = [await call('task.create', child, 'key'), await coordinator.call('task.create', child, 'key')];
  expect([(await task(ours.id)).ref, (await task(theirs.id)).ref]).toEqual(['T2', 'T3']);
});

test('after a crash in the middle of a write, a repeat is told that the outcome is unknown', async () => {
  const { call, project: cwd, terminals, kill, reopen } = await testCockpit();
  const open = terminals.open.bind(terminals);
  terminals.open = (spec) =>
    open(spec)
      .then(kill)
      .then(() => new Promise<never>(() => undefined));
  const start = () => call('session.new', { agent: 'stand-in', cwd }, 'key');
  await expect(start()).rejects.toMatchObject(refusal('DISCONNECTED'));
  await reopen();
  await expect(start()).rejects.toMatchObject(refusal('OUTCOME_UNKNOWN'));
  expect(await call('session.list', {})).toMatchObject([{ process: 'live' }]);
});

test('a resumable write gives its record as it is now, for as long as that record lasts', async () => {
  const { call, project: cwd, time, restart, terminals } = await testCockpit();
  const submit = (prompt = 'once') => call('run.submit', { agent: 'stand-in', mode: 'auto', cwd, prompt }, 'key');
  const [{ id: run }, twin] = await Promise.all([submit(), submit()]);
  expect(twin.id).toBe(run);
  await call('run.wait', { run });
  await call('preferences.set', { theme: 'dark' }, 'plain');
  await time.advance(32 * DAY);
  await restart();

  expect(await call('preferences.set', { theme: 'light' }, 'plain')).toMatchObject({ theme: 'light' });
  expect(await submit()).toMatchObject({ id: run, state: 'succeeded' });
  await expect(submit('other')).rejects.toMatchObject(refusal('KEY_CONFLICT'));
  await call('run.delete', { run });
  await expect(submit()).rejects.toMatchObject(refusal('RUN_NOT_FOUND', 'deleted'));
  expect(terminals.ran).toEqual(['once']);
});

test('a resumable write that a crash cut off is taken up again, with the card that it had', async () => {
  const team = await testTeam();
  const agent = await team.puppet();
  const wish = { agent: 'puppet', mode: 'auto', prompt: 'once' };
  const cutOff = agent.call('run.submit', wish, 'key').catch((error) => error);
  const [card] = await team.pending();
  await team.restart();
  expect(await cutOff).toMatchObject(refusal('DISCONNECTED'));

  await team.allow(card);
  const { id: run } = await (await team.puppetIn(agent.id)).call('run.submit', wish, 'key');
  await team.untilRun(run, { state: 'succeeded' });
  expect(await team.approval(card.id)).toMatchObject({ state: 'delivered' });
  expect(await team.call('run.list', {})).toMatchObject([{ id: run }]);
});

test('a result goes with the record that it tells of, and its key stays used', async () => {
  const { call, project: cwd } = await testCockpit();
  const start = () => call('session.new', { agent: 'stand-in', cwd, title: 'Private' }, 'key');
  const { id: session } = await start();
  await call('session.stop', { session });
  await call('session.delete', { session });
  await expect(start()).rejects.toMatchObject(refusal('SESSION_NOT_FOUND', 'since been deleted'));
  expect(await call('session.list', {})).toEqual([]);
});
