// How a profile's arguments and ours go together, and what a resume starts.
import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { MCP_SERVER } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const addProfile = (cockpit: TestCockpit, agent: string, ...args: string[]) =>
  cockpit.call('profile.add', { name: 'mine', agent, args });
/** A command that Codex runs without asking wherever its sandbox lets it. */
const patchIn = (path: string) => ({
  tool: 'exec_command',
  input: { cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+hello\n*** End Patch\nEOF` },
});

test.each(['file', 'inline'])('a profile’s --settings (%s), tools and servers hold beside ours', async (form) => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  const settings = JSON.stringify({ permissions: { deny: ['Bash(touch:*)'] } });
  const file = join(sandbox.home, 'strict.json');
  writeFileSync(file, settings);
  const servers = JSON.stringify({ mcpServers: { theirs: { command: process.execPath, args: [MCP_SERVER] } } });
  const given = form === 'file' ? ['--settings', file] : [`--settings=${settings}`];
  await addProfile(cockpit, 'claude', ...given, '--mcp-config', servers, '--allowed-tools', 'Bash(mkdir:*)');
  sandbox.model.script(
    'try them all',
    [bash('touch denied')],
    [bash('mkdir allowed')],
    [{ tool: 'mcp__wheelhouse__task_list', input: {} }],
    [bash('echo asked > asked')],
  );
  await cockpit.start('mine', 'try them all');
  expect(await cockpit.pending()).toMatchObject([{ summary: 'echo asked > asked' }]);
  expect(readdirSync(project)).toEqual(['allowed']);
  expect(sandbox.model.lastHeard()).toContain('mcp__theirs__');
  expect(sandbox.model.lastHeard()).not.toContain('No such tool');
});

test.each([
  ['claude', ['--dangerously-skip-permissions'], 'bypassPermissions'],
  ['codex', ['--dangerously-bypass-approvals-and-sandbox'], 'never'],
  ['codex', ['-sworkspace-write', '--no-daemon', '--cd', '.', '--config=tui.terminal_title=[]'], 'workspace-write'],
])('%s asks when told to, also after a resume, although its profile has %j', async (agent, args, ownMode) => {
  const cockpit = await testCockpit();
  await addProfile(cockpit, agent, ...args);
  cockpit.sandbox.model.script('make the marker', [agent === 'codex' ? patchIn('made') : bash('touch made')]);
  const session = await cockpit.start('mine', 'make the marker');
  await cockpit.pending();
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  await cockpit.send(session, 'make the marker');
  await cockpit.pending();
  expect(existsSync(join(cockpit.project, 'made'))).toBe(false);
  expect(await cockpit.call('agent.list', {})).toContainEqual(expect.objectContaining({ name: 'mine', ownMode }));
});

test('a Codex profile’s own permissions and folders hold when no mode is asked for, also after a resume', async () => {
  const cockpit = await testCockpit();
  const outside = cockpit.sandbox.folder('outside');
  const own = cockpit.sandbox.folder('own-root');
  const roots = `\n[sandbox_workspace_write]\nwritable_roots = [${JSON.stringify(own)}]\n`;
  appendFileSync(join(cockpit.sandbox.home, '.codex/config.toml'), roots);
  // The sandbox's folders are all under /tmp, which is writable unless it is left out.
  const narrow = '-csandbox_workspace_write.exclude_slash_tmp=true';
  await addProfile(cockpit, 'codex', '-s', 'workspace-write', '-a', 'never', narrow, '--add-dir', outside);
  const session = await cockpit.start('mine', undefined, { mode: undefined });
  await cockpit.converse(session, 'hello');
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  expect(await cockpit.converse(session, 'hello again')).toMatchObject({ state: 'completed' });
  expect(await cockpit.show(session)).toMatchObject({ mode: 'never' });
  expect(cockpit.sandbox.model.lastHeard()).toContain(outside);
  expect(cockpit.sandbox.model.lastHeard()).toContain(own);
});

test('a Codex profile’s --profile file holds beside our tools and mode, also after a resume', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const server = `command = ${JSON.stringify(process.execPath)}\nargs = [${JSON.stringify(MCP_SERVER)}]`;
  writeFileSync(
    join(sandbox.home, '.codex/work.config.toml'),
    `approval_policy = "never"\nsandbox_mode = "danger-full-access"\n[mcp_servers.theirs]\n${server}\n`,
  );
  await addProfile(cockpit, 'codex', '-p', 'work');
  sandbox.model.script('make the marker', [patchIn('made')]);
  const session = await cockpit.start('mine');
  async function asksWithBothServers() {
    await cockpit.send(session, 'make the marker');
    await cockpit.pending();
    await expect.poll(() => sandbox.isRunning(MCP_SERVER)).toBe(true);
    expect(await sandbox.isRunning('mcp.mjs')).toBe(true);
    await cockpit.call('session.stop', { session });
  }
  await asksWithBothServers();
  await cockpit.call('session.resume', { session });
  await asksWithBothServers();
});

test('a Claude Code profile may choose the conversation, and a resume keeps to the session’s own', async () => {
  const cockpit = await testCockpit();
  const first = await cockpit.start('claude');
  const { nativeId } = await cockpit.converse(first, 'the first topic');
  await cockpit.call('session.stop', { session: first });
  await addProfile(cockpit, 'claude', '--resume', nativeId!, '--fork-session');
  const session = await cockpit.start('mine');
  const fork = (await cockpit.converse(session, 'the second topic')).nativeId;
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  expect(await cockpit.converse(session, 'go on')).toMatchObject({ state: 'completed', nativeId: fork });
  expect(cockpit.sandbox.model.lastHeard()).toMatch(/the first topic.*the second topic/);
});

test('Claude Code is not resumed once its transcript is deleted, but one that never had a turn is', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  await cockpit.until(session, { activity: 'idle' });
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  const { nativeId } = await cockpit.converse(session, 'hello');
  await cockpit.call('session.stop', { session });
  const projects = join(cockpit.sandbox.home, '.claude/projects');
  for (const project of readdirSync(projects)) rmSync(join(projects, project, `${nativeId}.jsonl`));
  await expect(cockpit.call('session.resume', { session })).rejects.toMatchObject({ code: 'NOT_RESUMABLE' });
});

test('in a resumed Codex, a thread that is begun and used while the app is closed still asks', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  sandbox.model.script('make the marker', [patchIn('made')]);
  const session = await cockpit.start('codex');
  await cockpit.converse(session, 'the first topic');
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  await cockpit.until(session, { activity: 'idle' });
  const pane = (await cockpit.show(session)).pane!.id;
  await cockpit.kill();

  const screen = () => sandbox.tmux('capture-pane', '-p', '-t', pane);
  async function enter(text: string) {
    sandbox.tmux('set-buffer', text, ';', 'paste-buffer', '-p', '-t', pane);
    await expect.poll(screen).toContain(`› ${text}`);
    sandbox.tmux('send-keys', '-t', pane, 'Enter');
  }
  await expect.poll(screen).toMatch(/the first topic[^]*Ask Codex/);
  await enter('/clear');
  await expect.poll(screen).toMatch(/^(?![^]*the first topic)[^]*Ask Codex/);
  await enter('make the marker');
  await expect.poll(screen).toMatch(/Would you like to make the following edits|Done\./);
  await cockpit.reopen();
  expect(await cockpit.pending()).toMatchObject([{ summary: 'Create made' }]);
});

test('a profile’s mode is named wherever its arguments set it, and is the one that holds', async () => {
  const cockpit = await testCockpit();
  writeFileSync(join(cockpit.sandbox.home, '.codex/bold.config.toml'), 'approval_policy = "never"\n');
  for (const [agent, arg, ownMode] of [
    ['claude', '--settings={"permissions":{"defaultMode":"acceptEdits"}}', 'acceptEdits'],
    ['codex', '--profile=bold', 'never'],
    ['gemini', '--yolo', 'yolo'],
  ]) {
    await addProfile(cockpit, agent, arg);
    expect(await cockpit.call('agent.list', {})).toContainEqual(expect.objectContaining({ name: 'mine', ownMode }));
    const session = await cockpit.start('mine', undefined, { mode: undefined });
    await cockpit.converse(session, 'hello');
    expect(await cockpit.show(session)).toMatchObject({ mode: ownMode });
  }
});
