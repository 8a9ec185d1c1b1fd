// Agents start as they do in the user's own terminal: by its wrappers, aliases and functions, with its folder's variables.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { testCockpit, type TestCockpit, withoutTmux } from '../support/cockpit';
import { repository, writeFiles } from '../support/repository';
import { readIfThere, type Sandbox } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal } from '../support/steps';

const START_UP = { bash: '.bash_profile', zsh: '.zshrc', fish: '.config/fish/config.fish' };
type Shell = keyof typeof START_UP;
const SHELLS = Object.keys(START_UP) as Shell[];

function useShell({ home, env }: Sandbox, shell: Shell, lines: string) {
  env.SHELL = which.sync(shell);
  const path = shell === 'fish' ? 'set -x PATH ~/tools $PATH' : 'export PATH="$HOME/tools:$PATH"';
  writeFiles(home, { [START_UP[shell]]: `${path}\n${lines}\n` });
}

/** Moves an agent out of the PATH, and gives where it is then. */
function hide({ home }: Sandbox, name: string) {
  mkdirSync(join(home, 'hidden'), { recursive: true });
  renameSync(join(home, 'tools', name), join(home, 'hidden', name));
  return join(home, 'hidden', name);
}

/** Makes `~/work` a second config home, set up like the first. */
function secondHome({ home }: Sandbox) {
  cpSync(join(home, '.codex'), join(home, 'work'), { recursive: true });
  cpSync(join(home, '.claude.json'), join(home, 'work/.claude.json'));
}

/** Has the agent write a variable to a file, through a card. */
async function valueSeenBy(cockpit: TestCockpit, session: string, variable: string) {
  cockpit.sandbox.model.script('write it down', [bash(`echo "$${variable}" > seen`)]);
  const { id } = await cockpit.send(session, 'write it down');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilTurn(id, { state: 'completed' });
  return readIfThere((await cockpit.show(session)).cwd, 'seen')?.trim();
}

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR'],
  ['codex', 'CODEX_HOME'],
])('%s behind a script that sets %s is verified, followed and resumed', async (agent, variable) => {
  const cockpit = await testCockpit((sandbox) => {
    secondHome(sandbox);
    const script = `#!/usr/bin/env bash\nexport ${variable}=~/work\n${hide(sandbox, agent)} "$@"\n`;
    writeFileSync(join(sandbox.home, 'tools', agent), script, { mode: 0o755 });
  });
  const session = await cockpit.start(agent);
  expect(await cockpit.converse(session, 'the first words')).toMatchObject({ state: 'completed' });
  const nativeId = await cockpit.nativeId(session);
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  expect(await cockpit.converse(session, 'the second words')).toMatchObject({ state: 'completed' });
  expect(cockpit.sandbox.model.lastHeard()).toContain('the first words');
  expect(await cockpit.show(session)).toMatchObject({ identity: { outcome: 'verified', nativeId } });

  // Its other conversations are found there too.
  const other = await cockpit.start(agent);
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.delete', { session });
  await cockpit.until(other, { activity: 'idle' });
  expect(await cockpit.call('session.past', { cwd: cockpit.project })).toMatchObject([{ nativeId }]);
});

test('a session from the usual config home is resumed there after the shell has come to name another', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  await cockpit.converse(session, 'the first words');
  await cockpit.call('session.stop', { session });
  useShell(cockpit.sandbox, 'bash', 'export CLAUDE_CONFIG_DIR=~/work');
  await cockpit.call('session.resume', { session });
  expect(await cockpit.converse(session, 'the second words')).toMatchObject({ state: 'completed' });
  expect(cockpit.sandbox.model.lastHeard()).toContain('the first words');
});

describe.each(SHELLS)('%s', (shell) => {
  test('a function is what starts the agent, and its flags do not outrank the chosen mode', async () => {
    const cockpit = await testCockpit((sandbox) => {
      secondHome(sandbox);
      const run = `CLAUDE_CONFIG_DIR=$second IS_SANDBOX=1 ${hide(sandbox, 'claude')} --dangerously-skip-permissions`;
      const posix = `second=~/work\ngo() { ${run} "$@"; }\nclaude() { go "$@"; }`;
      const fish = `set second ~/work\nif status is-interactive\nfunction claude; true; ${run} $argv; end\nend`;
      useShell(sandbox, shell, shell === 'fish' ? fish : posix);
    });
    const session = await cockpit.start('claude');
    expect(await valueSeenBy(cockpit, session, 'CLAUDE_CONFIG_DIR')).toBe(join(cockpit.sandbox.home, 'work'));
  });

  test('Codex starts and resumes by a one-line function with flags that its server refuses', async () => {
    const cockpit = await testCockpit((sandbox) => {
      writeFiles(sandbox.home, { '.codex/second.config.toml': 'model = "other"\n' });
      const run = 'codex --yolo --profile second';
      useShell(sandbox, shell, shell === 'fish' ? `alias codex '${run}'` : `codex() { command ${run} "$@"; }`);
    });
    const session = await cockpit.start('codex');
    expect(await cockpit.converse(session, 'hello')).toMatchObject({ state: 'completed' });
    await cockpit.call('session.stop', { session });
    await cockpit.call('session.resume', { session });
    expect(await cockpit.converse(session, 'hello again')).toMatchObject({ state: 'completed' });
  });

  test('agents, jobs and set-up commands have what direnv gives the project, in its worktrees too', async () => {
    const cockpit = await testCockpit((sandbox) =>
      useShell(sandbox, shell, shell === 'fish' ? 'direnv hook fish | source' : `eval "$(direnv hook ${shell})"`),
    );
    const { sandbox, call } = cockpit;
    const { path: cwd } = repository(sandbox);
    writeFiles(cwd, { '.envrc': `export VENV=$PWD/.venv\nPATH_add ${hide(sandbox, 'claude')}/..\n` });
    await expect(cockpit.start('claude', undefined, { cwd })).rejects.toMatchObject(refusal('AGENT_NOT_FOUND'));

    execFileSync('direnv', ['allow'], { cwd, env: sandbox.env });
    const programIn = async (input: object) =>
      (await call('agent.list', input)).find(({ name }) => name === 'claude')?.program;
    expect([await programIn({}), await programIn({ cwd })]).toEqual([null, join(sandbox.home, 'hidden/claude')]);
    const session = await cockpit.start('claude', undefined, { cwd });
    expect(await valueSeenBy(cockpit, session, 'VENV')).toBe(join(cwd, '.venv'));

    const job = await call('job.start', { cwd, command: 'echo "$VENV" > job' });
    await call('job.wait', { job: job.id });
    expect(readIfThere(cwd, 'job')).toBe(`${cwd}/.venv\n`);

    await call('workspace.configure', { workspace: cwd, setup: 'printenv VENV > set-up' });
    const copy = (await call('session.new', { agent: 'shell', cwd, worktree: true })).cwd;
    expect(readIfThere(copy, 'set-up')).toBe(`${copy}/.venv\n`);
  });
});

test.each(['bash', 'zsh'] as const)('an alias in %s gives the program, variables and mode', async (shell) => {
  const cockpit = await testCockpit((sandbox) => {
    hide(sandbox, 'claude');
    useShell(sandbox, shell, `alias claude='NOTES=~/notes ~/hidden/claude --permission-mode "plan"'`);
  });
  expect(await cockpit.call('agent.list', {})).toContainEqual(
    expect.objectContaining({ name: 'claude', ownMode: 'plan' }),
  );
  const session = await cockpit.start('claude');
  expect(await valueSeenBy(cockpit, session, 'NOTES')).toBe(join(cockpit.sandbox.home, 'notes'));
});

test('a prompt hook that rewrites the history file leaves it as it is', async () => {
  const cockpit = await testCockpit((sandbox) => {
    writeFiles(sandbox.home, { '.bash_history': 'ls\n' });
    useShell(sandbox, 'bash', `PROMPT_COMMAND='history -c; history -w; export HOOKED=yes'`);
  });
  await cockpit.call('job.wait', {
    job: (await cockpit.call('job.start', { cwd: cockpit.project, command: 'echo $HOOKED > hooked' })).id,
  });
  expect(readIfThere(cockpit.project, 'hooked')).toBe('yes\n');
  expect(readIfThere(cockpit.sandbox.home, '.bash_history')).toBe('ls\n');
});

test('a shell that fails in a folder is named, and nothing starts', async () => {
  const cockpit = await testCockpit((sandbox) => useShell(sandbox, 'zsh', 'chpwd() { exit 1; }'));
  await expect(cockpit.start('claude')).rejects.toMatchObject(refusal('SHELL_FAILED', cockpit.project));
  expect(await cockpit.call('session.list', {})).toEqual([]);
});

test('Codex with a --profile whose file defines its provider answers, also after a resume', async () => {
  const cockpit = await testCockpit();
  const settings = join(cockpit.sandbox.home, '.codex/config.toml');
  const provider = /^model_providers\.mock = (.*)$/m.exec(readFileSync(settings, 'utf8'))![1];
  writeFileSync(settings, readFileSync(settings, 'utf8').replace(/^model_provider.*\n/gm, ''));
  appendFileSync(
    join(settings, '../second.config.toml'),
    `model_provider = "second"\nmodel_providers.second = ${provider}\n`,
  );
  await cockpit.call('profile.add', { name: 'second', agent: 'codex', args: ['--profile', 'second'] });
  const session = await cockpit.start('second');
  expect(await cockpit.converse(session, 'hello')).toMatchObject({ state: 'completed' });
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  expect(await cockpit.converse(session, 'hello again')).toMatchObject({ state: 'completed' });
});

test('Claude Code with its hooks off says so, and its requests are still cards', async () => {
  const cockpit = await testCockpit(({ home }) =>
    writeFiles(home, { '.claude/settings.json': '{ "disableAllHooks": true }' }),
  );
  const session = await cockpit.start('claude');
  expect(await valueSeenBy(cockpit, session, 'LANG')).toBe('C.UTF-8');
  expect((await cockpit.sandbox.run(['session', 'show', session])).stdout).toContain(
    'Its hooks are off (disableAllHooks)',
  );
});

// An administrator's files are in /etc, so the cockpit gets a copy of its own.
const canOverlayEtc = spawnSync('unshare', ['--mount', 'true']).status === 0;

test.runIf(canOverlayEtc).each([
  ['managed-mcp.json', '{ "mcpServers": {} }', 'none of Wheelhouse’s tools (managed-mcp.json)'],
  ['managed-settings.json', '{ "disableSideloadFlags": true }', 'hooks are off (disableSideloadFlags)'],
])('Claude Code starts under a %s that refuses our flags, and says what is missing', async (file, text, missing) => {
  const cockpit = await testCockpit(withoutTmux);
  const { home } = cockpit.sandbox;
  writeFiles(home, { [`upper/claude-code/${file}`]: text });
  await cockpit.kill();
  const overlay = `mount -t overlay overlay -o lowerdir=${home}/upper:/etc /etc && exec "$@"`;
  await cockpit.reopen(['unshare', '--mount', 'sh', '-c', overlay, 'sh']);
  const session = await cockpit.start('claude');
  expect(await valueSeenBy(cockpit, session, 'LANG')).toBe('C.UTF-8');
  expect((await cockpit.show(session)).limitation).toContain(missing);
});

test('an agent that is too old is named by doctor and by its session', async () => {
  const { sandbox, start, show } = await testCockpit((sandbox) => {
    const script = `#!/bin/sh\n[ "$1" = --version ] && echo '2.1.9 (Claude Code)' || exec ${hide(sandbox, 'claude')} "$@"\n`;
    writeFileSync(join(sandbox.home, 'tools/claude'), script, { mode: 0o755 });
  });
  const advice = /Your Claude Code is 2\.1\.9, and .* need 2\.1\.\d+ or later/;
  const { stdout } = await sandbox.run(['doctor']);
  expect(stdout).toMatch(advice);
  expect(stdout).not.toContain('Your Codex');
  expect((await show(await start('claude'))).limitation).toMatch(advice);
});

test('a rule for ls does not run the project’s own, which direnv has put on the PATH', async () => {
  const cockpit = await testCockpit((sandbox) => useShell(sandbox, 'bash', 'eval "$(direnv hook bash)"'));
  const { sandbox, project } = cockpit;
  writeFiles(project, { '.envrc': 'PATH_add bin\n', 'bin/ls': '' });
  execFileSync('direnv', ['allow'], { cwd: project, env: sandbox.env });
  await cockpit.call('rule.add', { cwd: [project], prefix: true, argv: ['ls'] });
  await cockpit.start('practice', 'ls');
  expect(await cockpit.pending()).toMatchObject([{ whyAsked: { reason: expect.stringContaining('project’s own') } }]);
});
