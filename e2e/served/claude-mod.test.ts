import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { bash, write } from '../support/scripted-model';

async function cockpitWithRule(...prepare: Parameters<typeof testCockpit>) {
  const cockpit = await testCockpit(...prepare);
  await cockpit.call('rule.add', { cwd: cockpit.project, argv: ['mkdir'], prefix: true });
  return cockpit;
}

/** Starts Claude Code, and sees a call of our MCP server through: until that has started, the hook does the mod's work. */
async function startWithTools(cockpit: TestCockpit, options = {}) {
  cockpit.sandbox.model.script('get ready', [{ tool: 'mcp__wheelhouse__status', input: {} }]);
  const session = await cockpit.start('claude', undefined, options);
  await cockpit.converse(session, 'get ready');
  return session;
}

/** The requests so far, oldest first, once so many have been delivered. */
async function delivered({ call }: TestCockpit, count: number) {
  const list = () => call('approval.list', { all: true });
  await expect.poll(list).toMatchObject(Array(count).fill({ state: 'delivered' }));
  return Promise.all((await list()).map(({ id }) => call('approval.show', { id })));
}

const channelsOf = async (cockpit: TestCockpit, count: number) =>
  (await delivered(cockpit, count)).map(({ channel }) => channel);

test('a rule answers without a hook, with the identity verified, and what no rule covers gets one card', async () => {
  const cockpit = await cockpitWithRule();
  const { sandbox, project } = cockpit;
  await cockpit.call('rule.add', { cwd: project, edit: 'one/' });
  sandbox.model.script('work', [bash('mkdir one')], [write(join(project, 'one/a.ts'), 'a')], [bash('touch two')]);
  await cockpit.send(await startWithTools(cockpit), 'work');
  await cockpit.allow((await cockpit.pending())[0]);

  const byRule = { channel: 'mod', rule: expect.anything(), evidence: { identity: { outcome: 'verified' } } };
  expect(await delivered(cockpit, 3)).toMatchObject([byRule, byRule, { channel: 'hook', rule: null }]);
  expect(existsSync(join(project, 'one/a.ts'))).toBe(true);
});

test('a call is judged in the folder that the agent’s shell has moved to', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  mkdirSync(join(project, 'inner'));
  await cockpit.call('rule.add', { cwd: project, argv: ['mkdir'], prefix: true });
  sandbox.model.script('work', [bash('cd inner')], [bash('mkdir one')]);
  await cockpit.send(await startWithTools(cockpit), 'work');
  expect(await delivered(cockpit, 1)).toMatchObject([{ channel: 'mod', cwd: join(project, 'inner') }]);
});

test('a subagent’s calls take the same way once its mode is known', async () => {
  const cockpit = await cockpitWithRule();
  const input = { description: 'Helper', prompt: 'the helper’s job', subagent_type: 'general-purpose' };
  cockpit.sandbox.model.script('delegate', [{ tool: 'Agent', input }]);
  cockpit.sandbox.model.script('the helper’s job', [bash('mkdir one')], [bash('mkdir two')]);
  await cockpit.send(await startWithTools(cockpit), 'delegate');
  expect(await delivered(cockpit, 2)).toMatchObject([
    { channel: 'hook', subagent: 'general-purpose' },
    { channel: 'mod', subagent: 'general-purpose' },
  ]);
});

test('a call made while the app is dead is answered when it is back, and the next one needs no hook', async () => {
  const cockpit = await cockpitWithRule();
  const { sandbox } = cockpit;
  sandbox.model.script('work', [bash('mkdir one')], [bash('mkdir two')]);
  const session = await startWithTools(cockpit);
  const pane = (await cockpit.show(session)).pane!.id;
  await cockpit.kill();
  sandbox.tmux('send-keys', '-t', pane, 'work');
  await expect.poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane)).toMatch(/❯\swork/);
  sandbox.tmux('send-keys', '-t', pane, 'Enter');
  await expect.poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane)).toContain('Do you want to proceed?');
  await cockpit.reopen();
  expect(await channelsOf(cockpit, 2)).toEqual(['hook', 'mod']);
});

function withSettings(settings: object) {
  return ({ home }: { home: string }) => {
    mkdirSync(join(home, '.claude'), { recursive: true });
    writeFileSync(join(home, '.claude/settings.json'), JSON.stringify(settings));
  };
}

test.each([
  ['does not start', () => undefined, true],
  ['is refused by the user’s settings', withSettings({ deniedMcpServers: [{ serverName: 'wheelhouse' }] }), false],
])('rules and cards work by the hook when our MCP server %s', async (_name, prepare, fails) => {
  const cockpit = await cockpitWithRule(prepare);
  const launcher = join(cockpit.sandbox.data, 'bin/wheelhouse');
  if (fails) writeFileSync(launcher, readFileSync(launcher, 'utf8').replace('\n', '\n[ "$1" = mcp ] && exit 1\n'));
  cockpit.sandbox.model.script('work', [bash('mkdir one')], [bash('touch two')]);
  await cockpit.start('claude', 'work');
  await cockpit.allow((await cockpit.pending())[0]);
  expect(await channelsOf(cockpit, 2)).toEqual(['hook', 'hook']);
});

test('what Claude Code’s own settings deny or ask about is not the mod’s to allow', async () => {
  const cockpit = await cockpitWithRule(
    withSettings({ permissions: { deny: ['Bash(mkdir denied)'], ask: ['Bash(mkdir asked)'] } }),
  );
  cockpit.sandbox.model.script('work', [bash('mkdir denied')], [bash('mkdir asked')]);
  await cockpit.send(await startWithTools(cockpit), 'work');
  expect(await delivered(cockpit, 1)).toMatchObject([{ channel: 'hook', summary: 'mkdir asked' }]);
  expect(existsSync(join(cockpit.project, 'denied'))).toBe(false);
});

test('a mode that asks nobody does not ask the rules', async () => {
  const cockpit = await cockpitWithRule();
  cockpit.sandbox.model.script('work', [bash('mkdir one')]);
  await cockpit.converse(await startWithTools(cockpit, { mode: 'dontAsk' }), 'work');
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
  expect(existsSync(join(cockpit.project, 'one'))).toBe(false);
});

test('the model cannot call the mod’s tool', async () => {
  const cockpit = await cockpitWithRule();
  const session = await startWithTools(cockpit);
  const { nativeId } = (await cockpit.show(session)).identity;
  const input = { session_id: nativeId, tool_name: 'Bash', tool_input: { command: 'mkdir one' } };
  cockpit.sandbox.model.script('work', [{ tool: 'mcp__wheelhouse__rule_check', input }]);
  await cockpit.converse(session, 'work');
  expect(cockpit.sandbox.model.lastHeard()).toContain('No such tool available');
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
});
