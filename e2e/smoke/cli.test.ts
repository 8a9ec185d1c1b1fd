import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { CATALOG } from '../../main/entry/cli/catalog';
import { version } from '../../package.json';
import { attachTo } from '../support/attach';
import { failsWith, testCockpit, testSandbox, withoutTmux } from '../support/cockpit';
import { readIfThere, ROOT } from '../support/sandbox';

test('the main job works from the command line alone', async () => {
  const { sandbox, project, pending, served } = await testCockpit();
  const { cli, run } = sandbox;
  expect(await cli('status')).toMatchObject({
    pid: served().pid,
    tmuxSocket: join(sandbox.data, 'tmux.sock'),
    url: served().url,
  });
  const started = await run(['session', 'new', '--agent', 'practice', '--prompt', '-', '--json'], {
    cwd: project,
    input: 'echo ran >> log\n',
  });
  expect(JSON.parse(started.stdout)).toMatchObject({
    agent: 'practice',
    cwd: project,
    archivedAt: null,
    exitCode: null,
  });
  expect(await cli('workspace', 'list')).toMatchObject([{ path: project }]);

  await pending();
  const [{ id, fingerprint }] = await cli('approval', 'list');
  expect((await run(['approval', 'show', id])).stdout).toMatch(new RegExp(`${fingerprint}[^]*echo ran >> log`));
  expect(await cli('approval', 'allow', id, '--fingerprint', fingerprint)).toMatchObject({ id, state: 'decided' });
  await expect.poll(() => readIfThere(project, 'log')).toBe('ran\n');
  expect(await cli('approval', 'list')).toEqual([]);
  expect(await cli('approval', 'list', '--all')).toHaveLength(1);

  await cli('session', 'rename', '@1', 'red \x1b[31m');
  expect((await run(['session', 'list'])).stdout).toContain('red ⟨U+001B⟩[31m');
  expect((await run(['workspace', 'remove', 'project'])).stdout).toContain('not touched');
});

test('bad input exits 1 with a code and its cause, and makes nothing', async () => {
  const { sandbox, project } = await testCockpit(({ home }) => rmSync(join(home, 'tools/claude')));
  const launch = (agent: string, cwd = project) => ['session', 'new', '--agent', agent, '--cwd', cwd];
  const cases: [string[], string, string][] = [
    [launch('shell', join(project, 'gone')), 'FOLDER_NOT_FOUND', 'gone does not exist'],
    [launch('shell', join(sandbox.home, '.bash_profile')), 'NOT_A_FOLDER', 'is a file'],
    [launch('claude'), 'AGENT_NOT_FOUND', 'your shell'],
    [launch('cursor'), 'AGENT_UNKNOWN', 'practice'],
    [[...launch('practice'), '--mode', 'wild'], 'MODE_UNKNOWN', 'ask, auto'],
    [[...launch('shell'), '--title', ' '], 'INVALID_INPUT', 'title'],
    [['session', 'new'], 'INVALID_COMMAND', '--agent'],
    [['session', 'new', '--agent', 'shell', '--host', 'build'], 'INVALID_COMMAND', "'--cwd <cwd>' not specified"],
    [['rule', 'test', '--agent', 'claude', '--session', 'build:@1', 'ls'], 'INVALID_COMMAND', 'nothing on a host'],
    [['rule', 'add', 'ls'], 'INVALID_COMMAND', "'--cwd <cwd>' not specified"],
    [['worktree', 'create'], 'INVALID_COMMAND', "unknown command 'create'. See"],
    [['session', 'new', '--agnet', 'shell'], 'INVALID_COMMAND', "unknown option '--agnet'"],
    [['sesion', 'list'], 'INVALID_COMMAND', 'Did you mean session'],
    [['session', 'show', 'only'], 'SESSION_NOT_FOUND', 'only'],
    [['approval', 'allow', 'x', '--fingerprint', 'y'], 'APPROVAL_NOT_FOUND', 'x'],
    [['serve'], 'ALREADY_RUNNING', sandbox.data],
  ];
  for (const [args, code, cause] of cases) {
    const { code: exitCode, stdout } = await sandbox.run([...args, '--json']);
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, failsWith(code, cause)]);
  }
  expect(await sandbox.run(launch('cursor'))).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('no agent'),
  });
  const withToken = { cwd: project, extraEnv: { WHEELHOUSE_TOKEN: 'of an agent' } };
  expect((await sandbox.run(['session', 'new', '--agent', 'shell'], withToken)).stderr).toBe(
    "wheelhouse: required option '--cwd <cwd>' not specified. See: wheelhouse session new --help\n",
  );
  expect(await sandbox.run(['version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect((await sandbox.run(['help', 'session', 'new'])).stdout).toContain('Usage: wheelhouse session new');
  expect([await sandbox.cli('session', 'list'), await sandbox.cli('workspace', 'list')]).toEqual([[], []]);
});

test('a selector must match exactly one session, and a key runs a write once', async () => {
  const { sandbox, project, kill, reopen } = await testCockpit();
  const { cli } = sandbox;
  const launch = (key: string, agent = 'shell') =>
    cli('session', 'new', '--agent', agent, '--cwd', project, '--key', key);
  const [first, repeat] = await Promise.all([launch('one'), launch('one')]);
  expect(repeat).toEqual(first);
  expect(await cli('session', 'show', 'only')).toMatchObject({ id: first.id });
  await kill();
  await reopen();
  expect(await launch('one')).toEqual(first);
  expect(await launch('one', 'practice')).toMatchObject(failsWith('KEY_CONFLICT'));

  const second = await launch('two');
  expect(await cli('session', 'show', 'latest')).toMatchObject({ id: second.id });
  expect(await cli('session', 'stop', 'shell')).toMatchObject(
    failsWith('SESSION_AMBIGUOUS', '@1 (Shell), @2 (Shell 2)'),
  );
  await cli('session', 'archive', second.ref);
  expect(await cli('session', 'show', 'shell')).toMatchObject({ id: first.id });
});

test('with no cockpit, commands say how to start one and doctor names what is missing', async () => {
  const sandbox = await testSandbox();
  withoutTmux(sandbox);
  expect(await sandbox.cli('session', 'list')).toMatchObject(failsWith('NOT_RUNNING', 'wheelhouse serve'));
  const { ok, checks } = await sandbox.cli('doctor');
  const levels = Object.fromEntries(checks.map(({ name, level }: Record<string, string>) => [name, level]));
  expect([ok, levels]).toMatchObject([true, { SQLite: 'ok', 'Claude Code': 'ok', tmux: 'ok', Cockpit: 'warning' }]);
  expect(existsSync(sandbox.data)).toBe(false);
});

test('a data folder too long for a socket is refused before anything is made', async () => {
  const sandbox = await testSandbox();
  sandbox.env.WHEELHOUSE_HOME = join(sandbox.home, 'é'.repeat(50));
  expect(await sandbox.cli('serve')).toMatchObject(failsWith('SOCKET_PATH_TOO_LONG', 'WHEELHOUSE_HOME'));
  expect(await sandbox.run(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('too long') });
  expect(existsSync(sandbox.env.WHEELHOUSE_HOME)).toBe(false);
});

test('the data folder is private, and may have any name', async () => {
  const cockpit = await testCockpit(({ env, home }) => (env.WHEELHOUSE_HOME = join(home, `it's "$a" #{b} é`)));
  const data = cockpit.sandbox.env.WHEELHOUSE_HOME;
  await cockpit.start('practice', 'true');
  await cockpit.pending();
  const paths = [data, ...readdirSync(data, { recursive: true, encoding: 'utf8' }).map((name) => join(data, name))];
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test('a store from a newer writer is only read, and one of an unknown format is left untouched', async () => {
  const cockpit = await testCockpit();
  const file = join(cockpit.sandbox.data, 'wheelhouse.db');
  const rewrite = async (sql: string) => {
    await cockpit.served().stop();
    new Sqlite(file).exec(sql).close();
  };
  const session = await cockpit.start('shell');
  await rewrite('UPDATE store SET writerProtocol = 99');
  await cockpit.reopen();
  expect(await cockpit.call('session.list', {})).toMatchObject([{ id: session }]);
  await expect(cockpit.call('session.stop', { session })).rejects.toMatchObject({ code: 'STORE_READ_ONLY' });

  await rewrite('UPDATE store SET format = 99');
  const before = readFileSync(file);
  expect(await cockpit.sandbox.cli('serve')).toMatchObject(failsWith('STORE_UNKNOWN', 'format 99'));
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('while the app is closed, attach shows a session and its question can be answered', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'touch made');
  await cockpit.pending();
  await cockpit.kill();

  const { terminal: outside, shown, exited: left } = attachTo(cockpit.sandbox, 'only', { name: 'xterm-256color' });
  await expect.poll(shown).toContain('Run it?');
  outside.write('y\r');
  await expect.poll(() => existsSync(join(cockpit.project, 'made'))).toBe(true);
  outside.write('\x02d');
  expect(await left).toMatchObject({ exitCode: 0 });
  await cockpit.reopen();
  await cockpit.until(session, { process: 'live', activity: 'idle' });
});

test('the built CLI has the flags and the printer of every declared command', async () => {
  const { stdout } = await (await testSandbox()).run(['reference']);
  expect(readFileSync(join(ROOT, 'docs/reference/commands.md'), 'utf8').split('-->\n\n')[1]).toBe(stdout);

  const folder = join(ROOT, 'dist/main/commands');
  const printable = readdirSync(folder)
    .filter((file) => file.endsWith('.js'))
    .flatMap((file) => Object.entries(createRequire(import.meta.url)(join(folder, file)).contract.commands))
    .flatMap(([name, { cli }]) => (typeof cli?.print === 'function' ? name : []));
  expect(printable.sort()).toEqual(CATALOG.names.toSorted());
});
