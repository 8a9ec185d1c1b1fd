import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { readProcess } from '../../main/platform/processes';
import { failsWith, testCockpit } from '../support/cockpit';
import { repository } from '../support/repository';
import { ODD_ACP_AGENT, readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal } from '../support/team';

test('sessions are found again when tmux’s socket and its record were removed', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  await cockpit.until(session, { activity: 'idle', identity: { outcome: 'verified' } });
  const { pane } = await cockpit.show(session);
  await cockpit.served().stop();
  for (const name of ['tmux.sock', 'tmux-server.json']) rmSync(join(cockpit.sandbox.data, name));

  await cockpit.reopen();
  expect(await cockpit.show(session)).toMatchObject({ process: 'live', pane, identity: { outcome: 'verified' } });
  await cockpit.call('session.stop', { session });
  await expect.poll(() => readProcess(pane!.pid)).toBeNull();
});

test('what a cleaner removes from under a running cockpit is put back', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  const acp = await cockpit.startAcp(ODD_ACP_AGENT);
  const practice = await cockpit.start('practice');
  for (const session of [acp, practice]) await cockpit.until(session, { activity: 'idle' });
  const holderSocket = join('io', readdirSync(join(sandbox.data, 'io'))[0]!);
  const files = [
    'api.sock',
    'tmux.sock',
    'writer.lock',
    'operator.token',
    'hook.token',
    'bin/wheelhouse',
    holderSocket,
  ];
  for (const name of [...files, 'bin', 'spool', 'jobs', 'io']) rmSync(join(sandbox.data, name), { recursive: true });

  await expect.poll(() => files.filter((name) => !existsSync(join(sandbox.data, name)))).toEqual([]);
  expect(await sandbox.cli('status')).toMatchObject({ pid: cockpit.served().pid });
  expect(await sandbox.cli('serve')).toMatchObject(failsWith('ALREADY_RUNNING'));
  await cockpit.send(practice, 'echo ran > log');
  await cockpit.allow((await cockpit.pending())[0]!);
  await expect.poll(() => readIfThere(project, 'log')).toBe('ran\n');

  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.until(acp, { process: 'live', activity: 'idle', identity: { outcome: 'verified' } });
});

test('Codex is verified again when the link to its server’s socket was removed', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('codex');
  await cockpit.converse(session, 'hello');
  await cockpit.kill();
  rmSync(join(cockpit.sandbox.data, 'io'), { recursive: true });
  await cockpit.reopen();
  expect(await cockpit.converse(session, 'again')).toMatchObject({ state: 'completed' });
});

test('with more processes than it may open files, Stop stops; with no file to spare, it names the limit', async () => {
  const cockpit = await testCockpit();
  const crowd = spawn('sh', ['-c', 'for i in $(seq 400); do sleep 600 & done; echo; wait'], { detached: true });
  onTestFinished(() => void process.kill(-crowd.pid!, 'SIGKILL'));
  await once(crowd.stdout, 'data');
  const session = await cockpit.start('shell');
  const { pane } = await cockpit.show(session);
  const limitTo = (files: number) => execFileSync('prlimit', [`--pid=${cockpit.served().pid}`, `--nofile=${files}:`]);

  limitTo(3);
  await expect(cockpit.call('session.stop', { session })).rejects.toMatchObject(refusal('SYSTEM_LIMIT', 'ulimit -n'));
  expect(await cockpit.show(session)).toMatchObject({ process: 'live' });
  limitTo(64);
  expect(await cockpit.call('session.stop', { session })).toMatchObject({ process: 'exited' });
  await expect.poll(() => readProcess(pane!.pid)).toBeNull();
});

test('a tmux that is stopped gives time-outs that say so, and nothing is taken for lost', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  sandbox.model.script('add a line', [bash('echo ran >> log')]);
  const [claude, shell] = [await cockpit.start('claude', 'add a line'), await cockpit.start('shell')];
  const [request] = await cockpit.pending();
  const server = Number(sandbox.tmux('display', '-p', '#{pid}'));
  onTestFinished(() => void process.kill(server, 'SIGCONT'));
  process.kill(server, 'SIGSTOP');
  const doctor = sandbox.run(['doctor']);
  await expect(cockpit.read(shell)).rejects.toMatchObject(refusal('TMUX_TIMEOUT', 'kill -CONT'));
  await expect(cockpit.type(shell, 'touch late\r')).rejects.toMatchObject(refusal('TMUX_TIMEOUT'));
  expect(await doctor).toMatchObject({ code: 1, stdout: expect.stringContaining(`Its pid is ${server}`) });
  await cockpit.allow(request!);
  process.kill(server, 'SIGCONT');
  await expect.poll(() => readIfThere(project, 'log')).toBe('ran\n');
  await expect.poll(() => cockpit.type(shell, 'touch later\r').then(Boolean, () => false)).toBe(true);
  await expect.poll(() => existsSync(join(project, 'later'))).toBe(true);
  expect(existsSync(join(project, 'late'))).toBe(false);

  process.kill(server, 'SIGSTOP');
  await cockpit.served().stop('SIGTERM');
  await expect(cockpit.reopen()).rejects.toThrow('TMUX_TIMEOUT');
  process.kill(server, 'SIGCONT');
  await cockpit.reopen();
  await cockpit.until(claude, { process: 'live', identity: { outcome: 'verified' } });
});

test('while tmux is stopped, a message waits for it and a session can be stopped', async () => {
  const cockpit = await testCockpit();
  const [claude, shell] = [await cockpit.start('claude'), await cockpit.start('shell')];
  await cockpit.converse(claude, 'hello');
  const server = Number(cockpit.sandbox.tmux('display', '-p', '#{pid}'));
  onTestFinished(() => void process.kill(server, 'SIGCONT'));
  process.kill(server, 'SIGSTOP');
  const turn = await cockpit.send(claude, 'again');
  await cockpit.untilTurn(turn.id, { state: 'queued', reason: expect.stringContaining('does not answer') });
  expect(await cockpit.call('session.stop', { session: shell })).toMatchObject({ process: 'exited' });
  process.kill(server, 'SIGCONT');
  await cockpit.untilTurn(turn.id, { state: 'completed' });
});

test('an adopted agent whose tmux is out of reach is not said to have ended', async () => {
  const cockpit = await testCockpit();
  const pane = await cockpit.inUserTmux('claude', { identity: { outcome: 'verified' } });
  const { id, pane: address } = await cockpit.call('session.adopt', { pane });
  const server = Number(cockpit.sandbox.userTmux('display', '-p', '#{pid}'));
  await cockpit.kill();
  rmSync(address!.socket);
  try {
    await cockpit.reopen();
    expect((await cockpit.show(id)).reason).toContain('Released while it runs');
  } finally {
    process.kill(server, 'SIGUSR1');
  }
});

test('a login shell that does not answer is reported', async () => {
  const { call, sandbox } = await testCockpit(({ home, env }) => {
    writeFileSync((env.SHELL = join(home, 'broken-shell')), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  });
  expect((await call('status', {})).notice).toContain('broken-shell, did not give its environment');
  expect((await sandbox.run(['doctor'])).stdout).toContain('did not give its environment');
});

test('a git that is too old is named by doctor, and by the worktree that needs a newer one', async () => {
  const { call, sandbox } = await testCockpit(({ home }) => {
    // As git 2.34 answers.
    const old = `case "$*" in --version) echo 'git version 2.34.1' ;; *'worktree list'*-z*) exit 129 ;; *) exec ${which.sync('git')} "$@" ;; esac`;
    writeFileSync(join(home, 'tools/git'), `#!/bin/sh\n${old}\n`, { mode: 0o755 });
  });
  const advice = 'Your git is 2.34, and worktrees and merges need 2.38 or later.';
  expect((await sandbox.run(['doctor'])).stdout).toContain(advice);
  await call('session.new', { agent: 'shell', cwd: repository(sandbox).path, worktree: true });
  await expect.poll(() => call('worktree.list', {})).toMatchObject([{ problem: expect.stringContaining(advice) }]);
});
