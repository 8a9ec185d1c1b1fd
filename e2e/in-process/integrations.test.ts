import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { KEPT_EVENTS } from '../../main/foundation/events/event-log';
import { Permission } from '../../shared/contract/permissions';
import { commands } from '../../shared/protocol/commands';
import type { LoggedEvent } from '../../shared/protocol/events';
import { refusal } from '../support/steps';
import { testTeam, type Team } from './support/team';

async function letIn(team: Team, permissions: Permission[], profiles: string[] = []) {
  const { token, id } = await team.call('integration.create', {
    name: 'bot',
    workspace: team.workspace.id,
    permissions,
    profiles,
  });
  async function connect() {
    const client = await team.connect(token!);
    const heard: LoggedEvent[] = [];
    client.listen((message) => message.type === 'event' && heard.push(message));
    return { client, heard, call: client.call.bind(client) };
  }
  return { id, token: token!, connect, ...(await connect()) };
}

test('a token is shown once and stored nowhere, and says what it can do', async () => {
  const { sandbox, repo, workspace } = await testTeam();
  const create = () =>
    sandbox.cli(
      'integration',
      'create',
      'bot',
      '--workspace',
      repo.path,
      '--permission',
      'task.read',
      '--profile',
      'puppet',
      '--key',
      'k',
    );
  const { token } = await create();
  expect(await create()).toMatchObject({ name: 'bot', token: null });
  expect(() => execFileSync('grep', ['-rqsF', '-D', 'skip', '-e', token, sandbox.data])).toThrow();
  const { stdout } = await sandbox.run(['capabilities', '--json'], { token });
  expect(JSON.parse(stdout)).toMatchObject({
    caller: 'integration',
    workspace: { id: workspace.id },
    commands: ['task.list', 'task.show', 'capabilities'],
    profiles: [{ name: 'puppet', roots: [repo.path] }],
  });
});

test('with every permission, it still can call nothing else', async () => {
  const bot = await letIn(await testTeam(), Permission.options);
  const allowed = (await bot.call('capabilities', {})).commands;
  expect(allowed.toSorted().join(' ')).toBe(
    'capabilities events.ack events.list events.stream session.list session.new session.read session.resume session.show ' +
      'task.answer task.assign task.comment task.configure task.create task.list task.revise task.show',
  );
  for (const name of Object.keys(commands).filter((each) => !allowed.includes(each)))
    await expect(bot.call(name as never, {} as never), name).rejects.toMatchObject(refusal('FORBIDDEN'));
});

test('it starts, reads and resumes sessions only within its workspace, profiles and folders', async () => {
  const team = await testTeam();
  const { repo, project, call, sandbox } = team;
  const api = sandbox.folder('repo/api');
  await expect(letIn(team, [], [`puppet=${project}`])).rejects.toMatchObject(refusal('INVALID_INPUT', 'outside'));
  const bot = await letIn(team, ['session.create', 'session.read', 'session.restore'], ['puppet=api']);
  const [atRoot, foreign] = [await team.puppet(), await team.puppet({ cwd: project, title: 'Secret' })];
  for (const wish of [{ agent: 'shell' }, { cwd: repo.path }, { cwd: `${api}/..` }, { cwd: project }, { mode: 'auto' }])
    await expect(bot.call('session.new', { agent: 'puppet', cwd: api, ...wish })).rejects.toMatchObject(
      refusal('FORBIDDEN'),
    );
  const { id } = await bot.call('session.new', { agent: 'puppet', cwd: api, prompt: 'ls' });
  await expect
    .poll(() => call('turn.list', { session: id }))
    .toMatchObject([{ origin: 'integration', state: 'waiting' }]);
  expect((await bot.call('session.list', {})).map((each) => each.id).toSorted()).toEqual([id, atRoot.id].toSorted());
  const refused = await bot.call('session.read', { session: foreign.id }).catch((error) => error);
  expect([refused.code, JSON.stringify([refused.message, refused.details]).includes('Secret')]).toEqual([
    'SESSION_NOT_FOUND',
    false,
  ]);

  for (const session of [id, atRoot.id]) await call('session.stop', { session });
  await expect(bot.call('session.resume', { session: atRoot.id })).rejects.toMatchObject(refusal('FORBIDDEN'));
  expect(await bot.call('session.resume', { session: id })).toMatchObject({ process: 'live' });
});

test('events name their origin, replay from the acknowledged cursor, and end with a revocation', async () => {
  const team = await testTeam();
  const bot = await letIn(team, ['task.read', 'task.create', 'events.read']);
  const worker = await team.puppet();
  await bot.call('events.stream', {});
  await team.create({ cwd: team.project, title: 'Elsewhere' });
  const { id } = await bot.call('task.create', { title: 'Ours', spec: 'Do it', purpose: 'automation' });
  await team.steer('assign', id, { session: worker.id });
  await worker.complete(id);
  await expect
    .poll(() => bot.heard)
    .toMatchObject([
      {
        origin: { kind: 'integration', id: bot.id, name: 'bot' },
        event: { type: 'task.saved', entry: { kind: 'create' } },
      },
      { origin: { kind: 'operator' }, event: { task: { execution: 'assigned' } } },
      { origin: { kind: 'agent', sessionId: worker.id }, event: { task: { execution: 'complete' } } },
    ]);
  await bot.call('events.ack', { seq: bot.heard[0].seq });
  await expect(bot.call('events.ack', { seq: 1e9 })).rejects.toMatchObject(refusal('CURSOR_AHEAD'));

  await team.kill();
  await team.reopen();
  const again = await bot.connect();
  await again.call('events.stream', {});
  await expect.poll(() => again.heard).toEqual(bot.heard.slice(1));
  expect(await again.call('events.list', { after: 0, limit: 2 })).toMatchObject({
    events: { length: 2 },
    cursor: bot.heard[1].seq,
  });
  await team.sandbox.cli('integration', 'revoke', 'bot');
  expect(await again.client.closed).toMatchObject(refusal('UNAUTHORIZED', 'revoked'));
  await expect((await bot.connect()).call('capabilities', {})).rejects.toMatchObject(refusal('UNAUTHORIZED'));
});

test('falling behind what is kept is an error', async () => {
  const team = await testTeam();
  const bot = await letIn(team, ['task.read', 'events.read']);
  await bot.call('events.stream', {});
  team.db().prepare("UPDATE sqlite_sequence SET seq = seq + ? WHERE name = 'events'").run(KEPT_EVENTS);
  await team.create();
  expect([await bot.client.closed, bot.heard]).toMatchObject([refusal('CURSOR_EXPIRED'), []]);
});

test('a verb does not show a task to an integration that may not read it', async () => {
  const team = await testTeam();
  const bot = await letIn(team, ['task.comment', 'task.revise']);
  await team.create({ spec: 'Secret', constraints: ['Secret'] });
  expect(JSON.stringify(await bot.call('task.comment', { task: 'T1', text: 'Hm' }))).not.toContain('Secret');
  await expect(bot.call('task.revise', { task: 'T1', revision: 1, constraints: [] })).rejects.toMatchObject(
    refusal('FORBIDDEN'),
  );
});
