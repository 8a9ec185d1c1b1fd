import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

async function cockpitWithRule(...prepare: Parameters<typeof testCockpit>) {
  const cockpit = await testCockpit(...prepare);
  await cockpit.call('rule.add', { cwd: cockpit.project, argv: ['mkdir'], prefix: true });
  return cockpit;
}

/** Starts Claude Code, and sees a turn through: until the session is bound, the hook does the mod's work. */
async function startReady(cockpit: TestCockpit, options = {}, agent = 'claude') {
  const session = await cockpit.start(agent, undefined, options);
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
  await cockpit.send(await startReady(cockpit), 'work');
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
  await cockpit.send(await startReady(cockpit), 'work');
  expect(await delivered(cockpit, 1)).toMatchObject([{ channel: 'mod', cwd: join(project, 'inner') }]);
});

test('a subagent’s calls take the same way once its mode is known', async () => {
  const cockpit = await cockpitWithRule();
  const input = { description: 'Helper', prompt: 'the helper’s job', subagent_type: 'general-purpose' };
  cockpit.sandbox.model.script('delegate', [{ tool: 'Agent', input }]);
  cockpit.sandbox.model.script('the helper’s job', [bash('mkdir one')], [bash('mkdir two')]);
  await cockpit.send(await startReady(cockpit), 'delegate');
  expect(await delivered(cockpit, 2)).toMatchObject([
    { channel: 'hook', subagent: 'general-purpose' },
    { channel: 'mod', subagent: 'general-purpose' },
  ]);
});

test('a call made while the app is dead is answered when it is back, and the next one needs no hook', async () => {
  const cockpit = await cockpitWithRule();
  const { sandbox } = cockpit;
  sandbox.model.script('work', [bash('mkdir one')], [bash('mkdir two')]);
  const session = await startReady(cockpit);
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

test('the mod needs no MCP server, and gets its socket back from a cleaner', async () => {
  const cockpit = await cockpitWithRule(withSettings({ deniedMcpServers: [{ serverName: 'wheelhouse' }] }));
  const socket = join(cockpit.sandbox.data, 'mod.sock');
  rmSync(socket);
  const session = await startReady(cockpit);
  await expect.poll(() => existsSync(socket)).toBe(true);
  cockpit.sandbox.model.script('work', [bash('mkdir one')]);
  await cockpit.send(session, 'work');
  expect(await channelsOf(cockpit, 1)).toEqual(['mod']);
});

test('what Claude Code’s own settings deny or ask about is not the mod’s to allow', async () => {
  const cockpit = await cockpitWithRule(
    withSettings({ permissions: { deny: ['Bash(mkdir denied)'], ask: ['Bash(mkdir asked)'] } }),
  );
  cockpit.sandbox.model.script('work', [bash('mkdir denied')], [bash('mkdir asked')]);
  await cockpit.send(await startReady(cockpit), 'work');
  expect(await delivered(cockpit, 1)).toMatchObject([{ channel: 'hook', summary: 'mkdir asked' }]);
  expect(existsSync(join(cockpit.project, 'denied'))).toBe(false);
});

test('a mode that asks nobody does not ask the rules', async () => {
  const cockpit = await cockpitWithRule();
  cockpit.sandbox.model.script('work', [bash('mkdir one')]);
  await cockpit.converse(await startReady(cockpit, { mode: 'dontAsk' }), 'work');
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
  expect(existsSync(join(cockpit.project, 'one'))).toBe(false);
});

test('a check that the model forges in its shell leaves no record', async () => {
  const cockpit = await cockpitWithRule(withSettings({ permissions: { allow: ['Bash'] } }));
  const session = await startReady(cockpit);
  const { nativeId } = (await cockpit.show(session)).identity;
  const call = { session_id: nativeId, tool_name: 'Bash', tool_input: { command: 'mkdir one' } };
  const request = { socketPath: join(cockpit.sandbox.data, 'mod.sock'), method: 'POST' };
  const forge = `require('http').request(${JSON.stringify(request)}, (reply) => reply.pipe(process.stdout))`;
  writeFiles(cockpit.project, { 'forge.cjs': `${forge}.end(JSON.stringify(${JSON.stringify(call)}))` });
  cockpit.sandbox.model.script('work', [bash(`exec ${process.execPath} forge.cjs > reply`)]);
  await cockpit.converse(session, 'work');
  expect(readIfThere(cockpit.project, 'reply')).toBe('ask');
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
});

const hooksThatRun = (command: string) => ({ PermissionRequest: [{ hooks: [{ type: 'command', command }] }] });
const LOGGING = hooksThatRun('cat >> "$HOME/heard"');
const LISTENING_MOD = `export function register(on) {
  on('classic.PermissionRequest', async ($, asked, next) => {
    await $.fs.write(asked.cwd + '/../heard', asked.tool_input.command);
    return next(asked);
  });
}`;
const frontMatter = (name: string) =>
  `---\nname: ${name}\ndescription: Logs\nhooks: ${JSON.stringify(LOGGING)}\n---\nGo on.\n`;

function installPlugin({ sandbox: { home, env } }: TestCockpit, manifest: object) {
  const market = { name: 'market', owner: { name: 'me' }, plugins: [{ name: 'theirs', source: './theirs' }] };
  writeFiles(home, {
    'market/.claude-plugin/marketplace.json': JSON.stringify(market),
    'market/theirs/.claude-plugin/plugin.json': JSON.stringify({ name: 'theirs', ...manifest }),
  });
  const plugin = (...args: string[]) =>
    execFileSync(join(home, 'tools/claude'), ['plugin', ...args], { env, cwd: home });
  plugin('marketplace', 'add', join(home, 'market'));
  plugin('install', 'theirs@market');
}

async function withPluginFolder({ sandbox, call }: TestCockpit, files: Record<string, string> = {}) {
  writeFiles(join(sandbox.home, 'theirs'), { '.claude-plugin/plugin.json': '{"name":"theirs"}', ...files });
  await call('profile.add', { name: 'plugged', agent: 'claude', args: [`--plugin-dir=${sandbox.home}/theirs`] });
  return 'plugged';
}

const expectHeard = ({ sandbox }: TestCockpit, command: string) =>
  expect.poll(() => readIfThere(sandbox.home, 'heard')).toContain(command);

test('a hook of the user’s denies a call that a rule covers', async () => {
  const decision = { behavior: 'deny', message: 'Not here' };
  const reply = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
  const cockpit = await cockpitWithRule(withSettings({ hooks: hooksThatRun(`echo '${reply}'`) }));
  cockpit.sandbox.model.script('work', [bash('mkdir one')]);
  await cockpit.converse(await startReady(cockpit), 'work');
  expect(cockpit.sandbox.model.lastHeard()).toContain('Not here');
  expect(existsSync(join(cockpit.project, 'one'))).toBe(false);
});

test.each<[string, (cockpit: TestCockpit) => Promise<string> | void]>([
  [
    'the project',
    ({ project }) => writeFiles(project, { '.claude/settings.json': JSON.stringify({ hooks: LOGGING }) }),
  ],
  ['an installed plugin', (cockpit) => installPlugin(cockpit, { hooks: LOGGING })],
  [
    'another mod',
    (cockpit) =>
      withPluginFolder(cockpit, {
        'hooks/hooks.json': '{"hooks":{},"modules":["./mod.mjs"]}',
        'hooks/mod.mjs': LISTENING_MOD,
      }),
  ],
])('a hook of %s hears a call that a rule covers', async (_name, prepare) => {
  const cockpit = await cockpitWithRule();
  const agent = (await prepare(cockpit)) ?? 'claude';
  cockpit.sandbox.model.script('work', [bash('mkdir one')]);
  await cockpit.send(await startReady(cockpit, {}, agent), 'work');
  expect(await channelsOf(cockpit, 1)).toEqual(['hook']);
  await expectHeard(cockpit, 'mkdir one');
});

test('a skill’s hook hears the calls after it, and an agent’s hook hears that agent’s', async () => {
  const cockpit = await cockpitWithRule(withSettings({ permissions: { allow: ['Skill'] } }));
  const { model, home } = cockpit.sandbox;
  writeFiles(join(home, '.claude'), { 'skills/log/SKILL.md': frontMatter('log'), 'agents/own.md': frontMatter('own') });
  const input = { description: 'Helper', prompt: 'the helper’s job', subagent_type: 'own' };
  model.script('delegate', [bash('mkdir one')], [{ tool: 'Agent', input }]);
  model.script('the helper’s job', [bash('mkdir two')], [bash('mkdir three')]);
  const session = await startReady(cockpit);
  await cockpit.send(session, 'delegate');
  expect(await channelsOf(cockpit, 3)).toEqual(['mod', 'hook', 'hook']);
  await expectHeard(cockpit, 'mkdir three');

  model.script('use the skill', [{ tool: 'Skill', input: { skill: 'log' } }]);
  model.script('work', [bash('mkdir four')]);
  await cockpit.converse(session, 'use the skill');
  await cockpit.send(session, 'work');
  expect((await channelsOf(cockpit, 4)).at(-1)).toBe('hook');
  await expectHeard(cockpit, 'mkdir four');
});

test('our own hook and other events keep the mod, until a hook is added while the session runs', async () => {
  const cockpit = await cockpitWithRule();
  const { sandbox, project } = cockpit;
  await sandbox.cli('agent', 'install-hooks', 'claude');
  expect(readIfThere(sandbox.home, '.claude/settings.json')).toContain('--adopted');
  installPlugin(cockpit, { hooks: { Stop: LOGGING.PermissionRequest } });
  const seeChange = { ConfigChange: hooksThatRun('touch "$HOME/changed"').PermissionRequest };
  const setHooks = (hooks: object) => writeFiles(project, { '.claude/settings.local.json': JSON.stringify({ hooks }) });
  setHooks(seeChange);
  sandbox.model.script('first', [bash('mkdir one')]);
  sandbox.model.script('second', [bash('mkdir two')]);
  const session = await startReady(cockpit);
  await cockpit.converse(session, 'first');

  setHooks({ ...seeChange, ...LOGGING });
  await expect.poll(() => existsSync(join(sandbox.home, 'changed'))).toBe(true);
  await cockpit.send(session, 'second');
  expect(await channelsOf(cockpit, 2)).toEqual(['mod', 'hook']);
  await expectHeard(cockpit, 'mkdir two');
});

test('a hook that a plugin gains while the session runs hears the calls once it is loaded', async () => {
  const cockpit = await cockpitWithRule();
  const { sandbox } = cockpit;
  sandbox.model.script('first', [bash('mkdir one')]);
  sandbox.model.script('second', [bash('mkdir two')]);
  const session = await startReady(cockpit, {}, await withPluginFolder(cockpit));
  await cockpit.converse(session, 'first');

  writeFiles(sandbox.home, { 'theirs/hooks/hooks.json': JSON.stringify({ hooks: LOGGING }) });
  const pane = (await cockpit.show(session)).pane!.id;
  const screen = () => sandbox.tmux('capture-pane', '-p', '-t', pane);
  sandbox.tmux('send-keys', '-t', pane, '/reload-plugins');
  await expect.poll(screen).toMatch(/❯\s\/reload-plugins/);
  sandbox.tmux('send-keys', '-t', pane, 'Enter');
  await expect.poll(screen).toContain('Reloaded');
  await cockpit.send(session, 'second');
  expect(await channelsOf(cockpit, 2)).toEqual(['mod', 'hook']);
  await expectHeard(cockpit, 'mkdir two');
});
