import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit, withoutTmux } from '../support/cockpit';
import { isRunning, readIfThere, type Sandbox } from '../support/sandbox';

const AWKWARD = `#(touch x) #{pid} "q" 'r' $(touch y) \\ ~;\n%end 1 1 1 é 🚀`;

describe.each([
  ['tmux', undefined],
  ['a holder', withoutTmux],
])('on %s', (_backend, prepare) => {
  test('a program that fails at once keeps its last words and exit code, 50 times', async () => {
    const cockpit = await testCockpit((sandbox: Sandbox) => {
      prepare?.(sandbox);
      sandbox.env.SHELL = join(sandbox.home, 'fails');
      writeFileSync(sandbox.env.SHELL, '#!/bin/sh\necho "no such luck" >&2\nexit 3\n', { mode: 0o755 });
    });
    const sessions = await Promise.all(Array.from({ length: 50 }, () => cockpit.start('shell')));
    for (const session of sessions) {
      await cockpit.until(session, {
        process: 'exited',
        exitCode: 3,
        archivedAt: null,
        workspaceId: expect.any(String),
      });
      expect(await cockpit.read(session)).toBe('no such luck');
    }
  });

  test('stop ends children that ignore TERM or have left their parent, after a chance to tidy up', async () => {
    const cockpit = await testCockpit(prepare);
    const child = (traps: string) => `sh -c '${traps}; echo $$ >> pids; while :; do sleep 0.1; done'`;
    const children = [
      `(${child('trap "" TERM HUP')} &)`,
      ...(process.platform === 'linux' ? [`setsid -f ${child(':')}`] : []),
      child('trap "sleep 0.3; touch tidied; exit" TERM'),
    ];
    const bystander = await cockpit.start('shell');
    const session = await cockpit.start('practice', children.join('; '), { mode: 'auto' });
    const pids = () => readIfThere(cockpit.project, 'pids')?.trim().split('\n').map(Number) ?? [];
    await expect.poll(pids).toHaveLength(children.length);

    expect(await cockpit.call('session.stop', { session })).toMatchObject({ process: 'exited', stopped: true });
    expect(await Promise.all(pids().map(isRunning))).toEqual(children.map(() => false));
    expect(existsSync(join(cockpit.project, 'tidied'))).toBe(true);
    expect(await cockpit.show(bystander)).toMatchObject({ process: 'live' });
  });

  test('a session whose terminal goes during a stop ends with that stop, so a resume is safe from it', async () => {
    const cockpit = await testCockpit(prepare);
    const deaf = `(sh -c 'trap "touch asked" TERM; trap "" HUP; echo $$ > pid; while :; do sleep 0.1; done' >/dev/null 2>&1 &)`;
    const session = await cockpit.start('practice', undefined, { mode: 'auto' });
    await cockpit.converse(session, `ps -o ppid= -p $PPID > root; ${deaf}`);
    const root = Number(readIfThere(cockpit.project, 'root'));
    expect(root).toBeGreaterThan(1);
    await expect.poll(() => readIfThere(cockpit.project, 'pid')).toMatch(/\n/);

    const stopped = cockpit.call('session.stop', { session });
    await expect.poll(() => existsSync(join(cockpit.project, 'asked'))).toBe(true);
    process.kill(root, 'SIGKILL');
    await cockpit.until(session, { process: 'exited' });
    expect(await isRunning(Number(readIfThere(cockpit.project, 'pid')))).toBe(false);
    await cockpit.call('session.resume', { session });
    await stopped;
    expect(await cockpit.converse(session, 'true')).toMatchObject({ state: 'completed' });
  });

  test('a folder and a title may hold any character, and nothing in them runs', async () => {
    const cockpit = await testCockpit(prepare);
    const cwd = cockpit.sandbox.folder(AWKWARD);
    const session = await cockpit.start('practice', 'pwd > where', { cwd, title: AWKWARD });
    await cockpit.allow((await cockpit.pending())[0]);
    await cockpit.until(session, { activity: 'idle', title: AWKWARD, cwd });
    expect(readIfThere(cwd, 'where')).toBe(`${cwd}\n`);
    expect(readdirSync(cwd)).toEqual(['where']);
    expect(['x', 'y'].filter((name) => existsSync(join(cockpit.sandbox.home, name)) || existsSync(`/${name}`))).toEqual(
      [],
    );
  });
});

test('last words are kept when tmux is held up just as the program ends', async () => {
  const cockpit = await testCockpit(({ env, home }) => {
    env.SHELL = join(home, 'fails');
    const holdUp = `tmux=$(ps -o ppid= -p $PPID); kill -STOP $tmux; (trap '' HUP; sleep 0.5; kill -CONT $tmux) &`;
    // The same program is asked for the login environment, outside any terminal.
    const script = `#!/bin/sh\n[ -n "$WHEELHOUSE_SESSION_ID" ] || exit 1\n${holdUp}\nseq 1500\nexit 3\n`;
    writeFileSync(env.SHELL, script, { mode: 0o755 });
  });
  const session = await cockpit.start('shell');
  await cockpit.until(session, { process: 'exited', exitCode: 3 });
  expect((await cockpit.read(session)).slice(-9)).toBe('1499\n1500');
});

test('ten sessions made at once are ten rows with ten panes and ten titles', async () => {
  const cockpit = await testCockpit();
  await Promise.all(Array.from({ length: 10 }, () => cockpit.start('shell')));
  const sessions = await cockpit.call('session.list', {});
  const panes = cockpit.sandbox.tmux('list-panes', '-a', '-f', '#{!=:#{pane_dead},1}', '-F', '#{pane_id} #{pane_pid}');
  expect(sessions.map(({ pane }) => `${pane!.id} ${pane!.pid}`).sort()).toEqual(panes.split('\n').sort());
  expect(new Set(sessions.map(({ title }) => title)).size).toBe(10);
  expect(await cockpit.call('workspace.list', {})).toHaveLength(1);
});

test('after one stop and a kill of the app’s process group, the others keep their pids', async () => {
  const cockpit = await testCockpit();
  const [first, second, third] = [
    await cockpit.start('shell'),
    await cockpit.start('shell'),
    await cockpit.start('shell'),
  ];
  const [before, leaving] = [await cockpit.show(second), await cockpit.show(third)];
  await cockpit.call('session.stop', { session: first });
  await cockpit.served().stop('SIGKILL', { wholeGroup: true });
  cockpit.sandbox.tmux('send-keys', '-t', leaving.pane!.id, 'echo bye-$((1+1)); exit 7', 'Enter');
  await expect.poll(() => isRunning(leaving.pane!.pid)).toBe(false);
  await cockpit.reopen();

  expect(await cockpit.show(second)).toMatchObject({ process: 'live', pane: before.pane });
  await cockpit.until(third, { process: 'exited', exitCode: 7, unread: true });
  expect(await cockpit.read(third)).toContain('bye-2');
  await cockpit.type(second, 'echo still-$((1+1))\r');
  await cockpit.untilShown(second, 'still-2');
});

test('a stop that the app’s death cut short is finished at the next start', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start(
    'shell',
    'trap "touch asked" HUP TERM; echo up-$((1+1)); while :; do sleep 0.1; done',
  );
  await cockpit.untilShown(session, 'up-2');
  cockpit.call('session.stop', { session }).catch(() => undefined);
  await expect.poll(() => existsSync(join(cockpit.project, 'asked'))).toBe(true);
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.until(session, { process: 'exited', reason: 'Stopped by you' });
});

test('sessions are lost with their tmux server, and a new server’s panes are not taken for them', async () => {
  const cockpit = await testCockpit();
  const old = await cockpit.start('practice');
  await cockpit.until(old, { activity: 'idle' });
  const { view } = await cockpit.view(old);
  cockpit.sandbox.tmux('kill-server');
  await cockpit.until(old, { process: 'lost', exitCode: null, reason: expect.stringContaining('tmux') });
  expect(await cockpit.read(old)).toContain('I have no model');

  const fresh = await cockpit.start('shell');
  expect((await cockpit.show(fresh)).pane!.id).toBe((await cockpit.show(old)).pane!.id);
  await expect(cockpit.type(old, 'x')).rejects.toMatchObject({ code: 'SESSION_ENDED' });
  await expect(cockpit.call('terminal.write', { view, keys: 'x' })).rejects.toMatchObject({ code: 'SESSION_ENDED' });
});

test('a dropped connection to tmux is renewed', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('shell');
  const { lines } = await cockpit.view(session);
  const client = Number(cockpit.sandbox.tmux('list-clients', '-F', '#{client_pid}'));
  // No client would read as 0, which signals this whole process group.
  expect(client).toBeGreaterThan(0);
  process.kill(client, 'SIGKILL');
  cockpit.sandbox.tmux('send-keys', '-t', '%1', 'echo back-$((1+1))', 'Enter');
  await expect.poll(lines).toContain('back-2');
  expect(await cockpit.show(session)).toMatchObject({ process: 'live' });
});

test('archiving is a flag that leaves the process alone, and only an ended session can be deleted', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('shell');
  const actions = async () => (await cockpit.show(session)).actions.map(({ name }) => name);
  expect(await cockpit.call('session.archive', { session })).toMatchObject({
    process: 'live',
    archivedAt: expect.any(Number),
  });
  expect(await actions()).toEqual(expect.arrayContaining(['stop', 'unarchive']));
  await expect(cockpit.call('session.delete', { session })).rejects.toMatchObject({ code: 'SESSION_LIVE' });
  expect(await cockpit.call('session.unarchive', { session })).toMatchObject({ process: 'live', archivedAt: null });
  expect(await cockpit.call('session.archive', { session, stop: true })).toMatchObject({ process: 'exited' });
  expect(await actions()).toContain('delete');
  await cockpit.call('session.delete', { session });
  expect(await cockpit.call('session.list', {})).toEqual([]);
});

test('a shell is named after its long-running command, until it is renamed', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('shell');
  await cockpit.untilShown(session, /[$#]$/);
  await cockpit.type(session, 'sleep 500\r');
  await cockpit.until(session, { title: 'sleep 500' });
  expect(await cockpit.call('session.rename', { session, title: 'Mine' })).toMatchObject({ title: 'Mine' });
});

test('a terminal gets the login’s environment and no marker of what launched the app', async () => {
  const markers = {
    TMUX: '/elsewhere,1,0',
    TMUX_PANE: '%9',
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: 'x',
    npm_config_prefix: '/x',
  };
  const cockpit = await testCockpit(({ env }) => Object.assign(env, markers, { KEPT: 'two\nlines;' }));
  const session = await cockpit.start('practice', 'env > env', { mode: 'auto' });
  await cockpit.untilShown(session, '✓ Done');
  const environment = readIfThere(cockpit.project, 'env')!;
  expect(
    [...Object.keys(markers), 'ELECTRON_RUN_AS_NODE'].filter((name) => environment.includes(`\n${name}=`)),
  ).toEqual([]);
  expect(environment).toContain('KEPT=two\nlines;\n');
  expect(environment).toContain(join(cockpit.sandbox.home, 'tools'));
});

test('a workspace is its real folder, follows its branch, and leaves its files and sessions when removed', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env: sandbox.env, stdio: 'ignore' });
  const workspace = await call('workspace.add', { dir: project });
  symlinkSync(project, join(sandbox.home, 'link'));
  expect(await call('workspace.add', { dir: '~/link/' })).toEqual(workspace);

  git('init', '--initial-branch', 'trunk');
  await expect.poll(() => call('workspace.list', {})).toMatchObject([{ name: 'project', branch: 'trunk' }]);
  git('checkout', '-b', 'feature');
  await expect.poll(() => call('workspace.list', {})).toMatchObject([{ branch: 'feature' }]);

  const session = await cockpit.start('shell', undefined, { cwd: sandbox.folder('project/inner') });
  expect(await cockpit.show(session)).toMatchObject({ workspaceId: workspace.id });
  await call('workspace.remove', { workspace: workspace.id });
  expect(readdirSync(project).sort()).toEqual(['.git', 'inner']);
  expect(await cockpit.show(session)).toMatchObject({ process: 'live', workspaceId: null });
  const again = await call('workspace.add', { dir: project });
  expect(await cockpit.show(session)).toMatchObject({ workspaceId: again.id });
});
