import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import type { Permission } from '../../shared/contract/permissions';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { failsWith } from '../support/steps';
import { testTeam, type Team } from '../support/team';

const TURNS: Permission[] = ['turn.send', 'turn.read', 'turn.respond', 'inbox.read'];

/** A chat assistant with `wheelhouse mcp` as its server. */
async function assistant({ sandbox }: Team, token: string | null) {
  const client = new Client({ name: 'assistant', version: '1' });
  const env = { HOME: sandbox.home, WHEELHOUSE_TOKEN: token! };
  await client.connect(new StdioClientTransport({ command: join(sandbox.data, 'bin/wheelhouse'), args: ['mcp'], env }));
  onTestFinished(() => client.close());
  return {
    tools: (await client.listTools()).tools.map(({ name }) => name),
    use: async (name: string, input = {}) =>
      JSON.parse((await client.callTool({ name, arguments: input }, { timeout: 200_000 })).content[0].text),
  };
}

const letIn = ({ call, workspace }: Team, permissions: Permission[], profiles: string[] = []) =>
  call('integration.create', { name: 'chat', workspace: workspace.id, permissions, profiles });

test('an MCP client delegates to real Claude Code, answers its question, and gets the result', async () => {
  const team = await testTeam();
  const { sandbox, call, repo } = team;
  await call('profile.add', { name: 'helper', agent: 'claude', mode: 'ask' });
  const { tools, use } = await assistant(team, (await letIn(team, [...TURNS, 'session.create'], ['helper'])).token);
  expect(tools.toSorted().join(' ')).toBe(
    'capabilities inbox_list send session_new turn_list turn_respond turn_show turn_wait',
  );
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
  sandbox.model.script(
    'paint it',
    [{ tool: 'AskUserQuestion', input: { questions } }],
    [bash('touch painted')],
    ['It is painted.'],
  );

  const { workspace } = await use('capabilities');
  const { id: session } = await use('session_new', { agent: 'helper', cwd: workspace.path });
  const { id: turn } = await use('send', { session, text: 'paint it' });
  expect(await use('turn_wait', { turn })).toMatchObject({ questions: [{ text: 'Which colour?', options }] });
  await use('turn_respond', { turn, text: 'Blue' });
  await expect.poll(() => use('inbox_list')).toMatchObject([{ kind: 'request', summary: 'touch painted' }]);
  expect(sandbox.model.lastHeard()).toMatch(/Which colour\?\\"=\\"Blue/);
  expect(await use('turn_respond', { turn, text: 'Yes' })).toEqual(failsWith('TURN_STATE'));
  expect(readIfThere(repo.path, 'painted')).toBeFalsy();

  const waiting = use('turn_wait', { turn });
  await use('turn_show', { turn });
  await team.kill();
  await team.reopen();
  await team.allow((await team.pending())[0]);
  expect(await waiting).toMatchObject({ state: 'completed', result: { message: 'It is painted.' } });
  expect(readIfThere(repo.path, 'painted')).toBe('');
});

test('a closed app and a revoked token each give a clear error, and nothing is sent', async () => {
  const team = await testTeam();
  const { token } = await letIn(team, TURNS);
  const message = { session: (await team.puppet()).id, text: 'ls' };
  const early = await assistant(team, token);
  await team.call('integration.revoke', { integration: 'chat' });
  for (const { use } of [early, await assistant(team, token)])
    expect(await use('send', message)).toEqual(failsWith('UNAUTHORIZED', 'revoked'));
  expect(await team.call('turn.list', { session: message.session })).toEqual([]);
  await team.kill();
  expect(await (await assistant(team, token)).use('send', message)).toEqual(failsWith('NOT_RUNNING'));
});

test.each(['claude', 'codex', 'gemini', 'opencode'])(
  '%s in its asking mode needs no granted profile',
  async (agent) => {
    const team = await testTeam();
    const { use } = await assistant(team, (await letIn(team, TURNS)).token);
    const session = await team.start(agent, undefined, { cwd: team.repo.path });
    team.sandbox.model.script('say it', ['Said.']);
    // The first turn is when some agents report their mode.
    for (const text of ['hello', 'say it']) {
      const { id: turn } = await use('send', { session, text });
      expect(await use('turn_wait', { turn })).toMatchObject({ state: 'completed' });
    }
    expect((await use('turn_list', { session })).at(-1)).toMatchObject({ result: { message: 'Said.' } });
  },
);

test('a queued message is not written to a Claude Code that was switched to accept edits', async () => {
  const team = await testTeam();
  const bot = await team.connect((await letIn(team, TURNS)).token!);
  const session = await team.start('claude', undefined, { cwd: team.repo.path });
  await team.until(session, { activity: 'idle' });
  await team.type(session, 'draft');
  await team.untilShown(session, 'draft');
  const { id: turn } = await bot.call('send', { session, text: 'edit things' });
  // As from another tmux client, whose keys the cockpit does not see.
  const { socket, id } = (await team.show(session)).pane!;
  execFileSync('tmux', ['-S', socket, 'send-keys', '-t', id, 'BTab'], { env: team.sandbox.env });
  await team.untilShown(session, 'accept edits on');
  await team.type(session, '\x15');
  expect(await bot.call('turn.wait', { turn })).toMatchObject({
    ...{ state: 'failed', sentAt: null },
    reason: expect.stringContaining('acceptEdits'),
  });
});

test('a Codex whose permissions are widened between turns is out of reach', async () => {
  const team = await testTeam();
  const bot = await team.connect((await letIn(team, TURNS)).token!);
  const session = await team.start('codex', undefined, { cwd: team.repo.path });
  await team.converse(session, 'hello');
  await team.untilShown(session, /Done\.(?![^]*esc to interrupt)[^]*Ask Codex/);
  await expect.poll(() => team.call('session.command', { session, text: '/permissions' })).toEqual({});
  await team.untilShown(session, '› 4. Read Only');
  await team.type(session, '\x1b[B');
  await team.untilShown(session, '› 1. Ask for approval');
  await team.type(session, '\r');
  await team.until(session, { mode: 'workspace-write' });
  await expect(bot.call('send', { session, text: 'edit things' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

test('real Claude Code messages real Codex by a card, and gets its reply by a rule', async () => {
  const team = await testTeam();
  const { sandbox, call, repo } = team;
  const claude = await team.start('claude', undefined, { cwd: repo.path, title: 'Planner' });
  const codex = await team.start('codex', undefined, { cwd: repo.path, title: 'Counter' });
  await call('rule.add', { cwd: [repo.path], agent: ['codex'], mcp: 'wheelhouse/member_send' });
  const { model } = sandbox;
  model.script('ask the counter', [{ tool: 'mcp__wheelhouse__task_members', input: {} }], () => {
    const session = /(@\d+)\W+title\W+Counter/.exec(model.lastHeard())![1];
    return [{ tool: 'mcp__wheelhouse__member_send', input: { session, text: 'How many tests?' } }];
  });
  model.script('How many tests?', (prompt) => {
    const session = /A message from (@\d+) "Planner"/.exec(prompt)![1];
    return [{ tool: 'mcp__wheelhouse.member_send', input: { session, text: 'There are 42.' } }];
  });
  model.script('There are 42.', ['Noted: 42.']);

  await team.send(claude, 'ask the counter');
  const [card] = await team.pending();
  expect(card).toMatchObject({
    sessionId: claude,
    detail: { input: { session: '@2 "Counter"', text: 'How many tests?' } },
  });
  expect(await call('turn.list', { session: codex })).toEqual([]);
  await team.allow(card);
  await expect
    .poll(async () => (await call('turn.list', { session: claude }))[1])
    .toMatchObject({
      ...{ state: 'completed', sender: { sessionId: codex }, result: { message: 'Noted: 42.' } },
      text: expect.stringContaining('A message from @2 "Counter"'),
    });
});
