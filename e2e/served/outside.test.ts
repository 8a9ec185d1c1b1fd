import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { repository } from '../support/repository';
import { CLI, readIfThere, type Sandbox } from '../support/sandbox';

function outsideClient(sandbox: Sandbox, [program, ...args]: string[], cols: number, rows: number) {
  const client = spawn(program, args, { name: 'xterm-256color', env: sandbox.env, cols, rows });
  onTestFinished(() => client.kill());
  return client;
}

/** A program that only notes its arguments, one to a line. */
function recorder({ home }: Sandbox, name: string) {
  writeFileSync(join(home, name), `#!/bin/sh\nprintf '%s\\n' "$@" > ~/${name}.args\n`, { mode: 0o755 });
  return () => readIfThere(home, `${name}.args`)?.trimEnd().split('\n');
}

test('new sessions get a usable size beside outside clients, and those get their own size back', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const sizeOf = async (session: string) =>
    sandbox.tmux('display', '-p', '-t', (await cockpit.show(session)).pane!.id, '#{pane_width}x#{pane_height}');
  const [tiny, large] = [await cockpit.start('shell'), await cockpit.start('shell')];
  const usual = await sizeOf(tiny);
  const attach = (session: string) => [process.execPath, CLI, 'session', 'attach', session];
  outsideClient(sandbox, attach(large), 200, 50);
  await expect.poll(() => sizeOf(large)).toBe('200x50');
  outsideClient(sandbox, attach(tiny), 2, 1);
  await expect.poll(() => sizeOf(tiny)).toBe('2x1');
  expect(await sizeOf(await cockpit.start('shell'))).toBe(usual);

  const { feed } = await cockpit.view(large, { cols: 90, rows: 30 });
  feed.resize({ cols: 70, rows: 20 });
  await expect.poll(() => sizeOf(large)).toBe('70x20');
  feed.close();
  await expect.poll(() => sizeOf(large)).toBe('200x50');
  expect(await sizeOf(tiny)).toBe('2x1');
});

test('the operator’s terminal app is given a command that shows the session', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const session = await cockpit.start('shell', 'echo seen-$((1+1))');
  const open = () => sandbox.cli('session', 'open-terminal', session);
  await cockpit.call('preferences.set', { terminalApp: 'no-such-terminal -e' });
  expect(await open()).toMatchObject(failsWith('PROGRAM_NOT_FOUND', 'no-such-terminal'));
  await cockpit.call('preferences.set', { terminalApp: 'false' });
  expect(await open()).toMatchObject(failsWith('PROGRAM_FAILED', 'exit code 1'));

  const given = recorder(sandbox, 'terminal');
  await cockpit.call('preferences.set', { terminalApp: '~/terminal --title "my agent" -e' });
  await open();
  await expect.poll(() => given()?.slice(0, 3)).toEqual(['--title', 'my agent', '-e']);
  let shown = '';
  outsideClient(sandbox, given()!.slice(3), 80, 24).onData((text) => (shown += text));
  await expect.poll(() => shown).toContain('seen-2');
});

test('a printed path is looked for where the shell is now, and opens at its line', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  const name = "-it's $(touch x).ts";
  const file = join(project, 'src', name);
  mkdirSync(join(project, 'src'));
  writeFileSync(file, 'one\ntwo\nthree\n');
  const session = await cockpit.start('shell');
  await cockpit.type(session, 'cd src; echo moved-$((1+1))\r');
  await cockpit.untilShown(session, 'moved-2');
  const paths = [name, `b/src/${name}`, 'missing.ts', '..'];
  expect(await call('session.find-files', { session, paths })).toEqual([file, file, null, null]);

  const given = recorder(sandbox, 'code');
  await call('preferences.set', { editor: '~/code' });
  await sandbox.cli('session', 'open-file', session, file, '--line=3', '--column=2');
  await expect.poll(given).toEqual(['--goto', `${file}:3:2`]);
  const inWorktree = await call('session.new', { agent: 'shell', cwd: repository(sandbox).path, branch: 'edit' });
  await sandbox.cli('worktree', 'edit', 'edit');
  await expect.poll(given).toEqual([inWorktree.cwd]);

  await call('preferences.set', { editor: 'vim -u NONE -N' });
  const { sessionId } = await call('session.open-file', { session, path: file, line: 3 });
  await cockpit.untilShown(sessionId!, /^three\n~/m);
  await cockpit.type(sessionId!, 'dd:wq\r');
  await expect.poll(() => readIfThere(file)).toBe('one\ntwo\n');
});
