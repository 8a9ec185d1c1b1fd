import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KEPT_EVENTS } from '../../main/foundation/events/event-log';
import { Permission } from '../../shared/contract/permissions';
import { commands } from '../../shared/protocol/commands';
import type { LoggedEvent } from '../../shared/protocol/events';
import { refusal } from '../support/steps';
import { LONG_WORK } from './support/stand-in-agent';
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
    'capabilities events.ack events.list events.stream inbox.list send session.list session.new session.read ' +
      'session.resume session.show task.answer task.assign task.comment task.configure task.create task.list ' +
      'task.revise task.show turn.cancel turn.list turn.respond turn.show turn.wait',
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
  symlinkSync(project, `${api}/link`);
  const folders = [repo.path, `${api}/..`, project, `${api}/link`];
  for (const wish of [{ agent: 'shell' }, ...folders.map((cwd) => ({ cwd })), { mode: 'auto' }])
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

const DELEGATE: Permission[] = ['turn.send', 'turn.read', 'turn.respond', 'turn.cancel', 'inbox.read'];

test('it sends, sees the request that only the operator can allow, and reads the answer', async () => {
  const team = await testTeam();
  const bot = await letIn(team, [...DELEGATE, 'events.read']);
  const [worker, foreign] = [await team.puppet(), await team.puppet({ cwd: team.project })];
  const elsewhere = await team.send(foreign.id, 'secret');
  await bot.call('events.stream', {});
  const { id: turn } = await bot.call('send', { session: worker.id, text: 'ls' });
  const card = (await team.pending(2)).find(({ sessionId }) => sessionId === worker.id)!;
  expect(await bot.call('inbox.list', {})).toMatchObject([{ id: card.id, kind: 'request' }]);
  await expect(bot.call('turn.respond', { turn, text: 'yes' })).rejects.toMatchObject(refusal('TURN_STATE'));
  expect(team.terminals.ran).toEqual([]);
  await team.allow(card);
  expect(await bot.call('turn.wait', { turn })).toMatchObject({
    ...{ state: 'completed', origin: 'integration', result: { message: 'Done.' } },
    sender: { id: bot.id, name: 'bot' },
  });
  expect(await bot.call('turn.list', { session: worker.id })).toMatchObject([{ id: turn }]);
  await expect.poll(() => bot.heard.at(-1)).toMatchObject({ event: { turn: { id: turn, state: 'completed' } } });
  expect(JSON.stringify(bot.heard)).not.toContain('secret');

  for (const verb of ['turn.show', 'turn.wait', 'turn.cancel'] as const)
    await expect(bot.call(verb, { turn: elsewhere.id })).rejects.toMatchObject(refusal('TURN_NOT_FOUND'));
  await expect(bot.call('send', { session: foreign.id, text: 'ls' })).rejects.toMatchObject(
    refusal('SESSION_NOT_FOUND'),
  );
  for (const more of [{ callback: 'http://127.0.0.1:1/' }, { images: [`${team.project}/a.png`] }])
    await expect(bot.call('send', { session: worker.id, text: 'ls', ...more })).rejects.toMatchObject(
      refusal('FORBIDDEN', 'Only the operator may give'),
    );
});

test('it reaches a session that acts unasked, or in an unknown mode, only by a profile of its own', async () => {
  const team = await testTeam();
  const bot = await letIn(team, [...DELEGATE, 'task.assign']);
  const [auto, unknown] = [await team.puppet({ mode: 'auto' }), await team.puppet({ mode: undefined })];
  const shell = await team.start('shell', undefined, { cwd: team.repo.path });
  const { id: turn } = await team.converse(auto.id, 'first');
  const { id: task } = await team.create();
  for (const session of [auto.id, unknown.id, shell]) {
    const refused = refusal('FORBIDDEN', 'ask before acting');
    await expect(bot.call('send', { session, text: 'ls' })).rejects.toMatchObject(refused);
    await expect(bot.call('turn.list', { session })).rejects.toMatchObject(refused);
    await expect(bot.call('task.assign', { task, revision: 1, session })).rejects.toMatchObject(refused);
  }
  await expect(bot.call('turn.show', { turn })).rejects.toMatchObject(refusal('FORBIDDEN'));

  team.sandbox.folder('repo/api');
  await team.call('integration.update', { integration: 'bot', profiles: ['puppet=api', 'stand-in'] });
  await expect(bot.call('send', { session: auto.id, text: 'ls' })).rejects.toMatchObject(refusal('FORBIDDEN'));
  await team.call('integration.update', { integration: 'bot', profiles: ['puppet'] });
  await bot.call('send', { session: auto.id, text: 'granted' });
  await expect.poll(() => team.terminals.ran).toEqual(['first', 'granted']);
});

test.each([
  ['its session stops asking', 'its mode is auto'],
  ['it is revoked', 'revoked'],
])('its queued message and brief are not written once %s', async (change, reason) => {
  const team = await testTeam();
  const bot = await letIn(team, [...DELEGATE, 'task.assign']);
  const worker = await team.puppet();
  await team.send(worker.id, LONG_WORK);
  await team.allow((await team.pending())[0]);
  await bot.call('send', { session: worker.id, text: 'late' });
  await bot.call('task.assign', { task: (await team.create()).id, revision: 1, session: worker.id });
  await team.restart();
  if (change === 'it is revoked') await team.call('integration.revoke', { integration: 'bot' });
  else worker.agent.switchMode('auto');
  worker.agent.finish();
  const failed = { state: 'failed', sentAt: null, reason: expect.stringContaining(reason) };
  await expect.poll(() => team.call('turn.list', { session: worker.id })).toMatchObject([{}, failed, failed]);
  expect(worker.agent.heard).toEqual([LONG_WORK]);
});

test('it answers a question only in a turn that it sent, and none that gives a permission', async () => {
  const team = await testTeam();
  const bot = await letIn(team, DELEGATE, ['puppet']);
  const { id: session, agent } = await team.puppet({ mode: 'auto' });
  async function askedIn({ call }: Pick<Team, 'call'>, ...questions: object[]) {
    const { id: turn } = await call('send', { session, text: LONG_WORK });
    await team.untilTurn(turn, { state: 'working' });
    void agent.askQuestions(...questions);
    expect(await bot.call('turn.wait', { turn })).toMatchObject({ state: 'waiting', questions });
    return turn;
  }
  for (const [sender, question, why] of [
    [team, {}, 'did not send'],
    [bot, { approves: true }, 'permission'],
  ] as const) {
    const turn = await askedIn(sender, question);
    await expect(bot.call('turn.respond', { turn, text: 'Yes' })).rejects.toMatchObject(refusal('FORBIDDEN', why));
    await team.call('turn.respond', { turn, text: 'No' });
    await team.untilTurn(turn, { result: { message: 'No' } });
  }
  const turn = await askedIn(bot, { text: 'Colour?' }, { text: 'Size?' });
  await bot.call('turn.respond', { turn, text: 'Red', next: ['Large'] });
  await team.untilTurn(turn, { state: 'completed', result: { message: 'Red,Large' } });
  expect(await team.call('approval.history', { by: 'integration' })).toMatchObject([
    { decidedBy: 'integration', integration: 'bot' },
  ]);
});

test('cancelling shows no turn to an integration that may not read it', async () => {
  const team = await testTeam();
  const bot = await letIn(team, ['turn.cancel']);
  const { id: turn } = await team.send((await team.puppet()).id, 'Secret');
  await team.pending();
  expect(JSON.stringify(await bot.call('turn.cancel', { turn }))).not.toContain('Secret');
  await team.untilTurn(turn, { state: 'cancelled' });
});

test('a reference stays with the task, session or turn that it made, as one line of text', async () => {
  const team = await testTeam();
  const bot = await letIn(team, ['task.create', 'session.create', 'turn.send'], ['puppet']);
  const reference = 'https://tickets.example/17?a=<b>';
  const task = await bot.call('task.create', { title: 'New', spec: 'New', reference });
  const session = await bot.call('session.new', { agent: 'puppet', cwd: team.repo.path, reference });
  const turn = await bot.call('send', { session: session.id, text: 'ls', reference });
  await team.restart();
  for (const [kind, { id }] of Object.entries({ task, session, turn }))
    expect((await team.sandbox.run([kind, 'show', id])).stdout).toMatch(/^Reference +https:\S+17\?a=<b>$/m);
  for (const bad of [' ', 'a\nb', '\x1b[2J', 'x'.repeat(501)])
    await expect(team.create({ reference: bad })).rejects.toMatchObject(refusal('INVALID_INPUT'));
});
