import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Permission } from '../../shared/contract/permissions';
import { COMMAND_NAMES } from '../../shared/protocol/commands';
import { withDevices } from '../support/device';
import { refusal } from '../support/steps';
import { testTeam } from './support/team';

const outcomeOf = (call: Promise<unknown>) =>
  call.then(
    () => 'done',
    (error) => error.code,
  );

test('an agent is refused every command that its capabilities leave out, whatever the input', async () => {
  const agent = await (await testTeam()).puppet();
  const { commands: allowed } = await agent.call('capabilities', {});
  const operatorsAlone =
    /^(approval|rule|profile|preferences|integration|device|host|terminal)\.|^task\.(accept|merge|approve-plan)$/;
  expect(allowed.filter((name) => operatorsAlone.test(name))).toEqual([]);
  for (const name of COMMAND_NAMES.filter((each) => !allowed.includes(each)))
    expect(await outcomeOf(agent.call(name, { nonsense: true } as never)), name).toBe('FORBIDDEN');
});

test('an agent names and lists only the tasks, sessions and folders of its workspace', async () => {
  const { puppet, create, project, repo } = await testTeam();
  const [agent, outsider] = [await puppet(), await puppet({ cwd: project })];
  const [own, foreign] = [await create({ coordinator: agent.id }), await create({ cwd: project })];
  expect(await agent.call('task.list', {})).toMatchObject([{ id: own.id }]);
  for (const task of [foreign.id, foreign.ref])
    await expect(agent.call('task.show', { task })).rejects.toMatchObject(refusal('TASK_NOT_FOUND'));
  await expect(agent.call('task.assign', { task: own.id, revision: 1, session: outsider.id })).rejects.toMatchObject(
    refusal('SESSION_NOT_FOUND'),
  );
  expect(await agent.call('task.members', { cwd: repo.path })).toMatchObject({ members: [{ id: agent.id }] });
});

test('an agent sees and acts on only the runs and schedules that it asked for', async () => {
  const { call, puppet, pending, allow, repo } = await testTeam();
  const [agent, other] = [await puppet(), await puppet()];
  const terms = { agent: 'puppet', prompt: 'true' };
  const creating = agent.call('schedule.create', { ...terms, name: 'mine', every: '1d' });
  await allow((await pending())[0]);
  const [schedule, run] = [await creating, await agent.call('run.submit', terms)];
  const operators = await call('run.submit', { ...terms, cwd: repo.path });

  expect(await agent.call('run.list', {})).toMatchObject([{ id: run.id }]);
  expect(await agent.call('schedule.show', { schedule: 'mine' })).toMatchObject({ id: schedule.id });
  expect([await other.call('run.list', {}), await other.call('schedule.list', {})]).toEqual([[], []]);
  const refused = [
    agent.call('run.cancel', { run: operators.id }),
    other.call('run.cancel', { run: run.id }),
    other.call('schedule.show', { schedule: 'mine' }),
    other.call('schedule.show', { schedule: schedule.id }),
  ];
  expect(await Promise.all(refused.map(outcomeOf))).toEqual([
    'RUN_NOT_FOUND',
    'RUN_NOT_FOUND',
    'SCHEDULE_NOT_FOUND',
    'SCHEDULE_NOT_FOUND',
  ]);
  expect(await call('run.list', {})).toMatchObject([{ endedAt: null }, { endedAt: null }]);
});

test('an agent whose workspace was removed may name no task', async () => {
  const { call, puppet, project, create } = await testTeam();
  const agent = await puppet({ cwd: project });
  const { id } = await create();
  await call('workspace.remove', { workspace: project });
  const calls = [agent.call('task.list', {}), agent.call('task.show', { task: id })];
  expect(await Promise.all(calls.map(outcomeOf))).toEqual(['FORBIDDEN', 'FORBIDDEN']);
});

test('an integration is kept to its workspace, links included, off goals and off hosts', async () => {
  const { call, connect, workspace, repo, project, puppet } = await testTeam();
  const { token } = await call('integration.create', {
    name: 'bot',
    workspace: workspace.id,
    permissions: Permission.options,
  });
  const bot = await connect(token!);
  const terms = { title: 'New', spec: 'New' };
  symlinkSync(project, join(repo.path, 'link'));
  for (const cwd of [project, join(repo.path, 'link')])
    await expect(bot.call('task.create', { cwd, ...terms })).rejects.toMatchObject(
      refusal('FORBIDDEN', 'not in your workspace'),
    );
  const goal = await call('goal.create', { cwd: repo.path, coordinator: (await puppet()).id, ...terms });
  await expect(bot.call('task.comment', { task: goal.id, text: 'Hm' })).rejects.toMatchObject(
    refusal('FORBIDDEN', 'goal'),
  );
  await expect(bot.at('build').call('task.list', {})).rejects.toMatchObject(refusal('FORBIDDEN', 'hosts'));
  expect(await bot.call('task.list', {})).toMatchObject([{ id: goal.id }]);
});

test('a permission that is taken away is gone for a connection that is already open', async () => {
  const { call, connect, workspace } = await testTeam();
  const { token } = await call('integration.create', {
    name: 'bot',
    workspace: workspace.id,
    permissions: ['task.read'],
  });
  const bot = await connect(token!);
  expect(await bot.call('task.list', {})).toEqual([]);
  await call('integration.update', { integration: 'bot', permissions: ['session.read'] });
  await expect(bot.call('task.list', {})).rejects.toMatchObject(refusal('FORBIDDEN', 'task.read'));
});

test('a device is the operator in every workspace, under its own name and keys, but manages no device', async () => {
  const { call, pair, create, project, task } = await withDevices(await testTeam());
  const phone = await pair('Pixel');
  const tasks = [await create(), await create({ cwd: project })];
  expect(await phone.call('task.list', {})).toHaveLength(2);
  await call('task.close', { task: tasks[0].id, revision: 1 }, 'key');
  await phone.call('task.close', { task: tasks[1].id, revision: 1 }, 'key');
  expect((await task(tasks[1].id)).timeline.at(-1)).toMatchObject({
    origin: { kind: 'operator', device: { name: 'Pixel' } },
  });
  await expect(phone.call('device.pair', { name: 'Other' })).rejects.toMatchObject(
    refusal('FORBIDDEN', 'A paired device'),
  );
});

test('a device that is limited to approvals allows a request only as it was asked, and sees no task', async () => {
  const { pair, create, start, pending, terminals } = await withDevices(await testTeam());
  const phone = await pair('Pixel', true);
  await create();
  await start('stand-in', 'asked');
  const [{ id, fingerprint }] = await pending();
  expect(await phone.call('snapshot', {})).toMatchObject({ tasks: [], workspaces: [], approvals: [{ id }] });
  const refused = [phone.call('task.list', {}), phone.call('approval.allow', { id, fingerprint, command: 'other' })];
  expect(await Promise.all(refused.map(outcomeOf))).toEqual(['FORBIDDEN', 'FORBIDDEN']);
  await phone.call('approval.allow', { id, fingerprint });
  await expect.poll(() => terminals.ran).toEqual(['asked']);
});
