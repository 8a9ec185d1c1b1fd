import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownId } from '../../shared/lib/host-ids';
import { failsWith, testCockpit } from '../support/cockpit';
import { addHost } from '../support/linked';
import { addPuppet, tokenOf } from '../support/puppet';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { serve } from '../support/serve';
import { refusal } from '../support/team';

const APPEND = 'echo once >> ran.txt';

test('two hosts show beside this machine, and keys reach only the terminal that they are for', async () => {
  const cockpit = await testCockpit();
  const { cli } = cockpit.sandbox;
  const [build, lab] = await Promise.all([addHost(cockpit, 'build'), addHost(cockpit, 'lab')]);
  expect(await cli('host', 'list')).toMatchObject([{ state: 'connected' }, { state: 'connected' }]);
  const here = await cockpit.start('shell');
  const there = await cli('session', 'new', '--host', 'build', '--agent', 'shell', '--cwd', '~/project');
  const elsewhere = await lab.start('shell');
  expect(there).toMatchObject({ host: 'build', ref: 'build:@1', cwd: build.project });
  expect(there.actions).toContainEqual(expect.objectContaining({ argv: ['session', 'stop', there.id] }));

  const { view, lines } = await cockpit.view(there.id);
  await cockpit.call('terminal.write', { view, keys: 'echo "home=$HOME" | tee marker\r' });
  await expect.poll(() => lines().join('\n')).toContain(`home=${build.sandbox.home}`);
  expect([cockpit.project, lab.project].map((folder) => readIfThere(folder, 'marker'))).toEqual([null, null]);
  expect((await cli('session', 'read', 'build:latest')).text).toContain(`home=${build.sandbox.home}`);

  const ids = (records: { id: string }[]) => records.map(({ id }) => id).sort();
  expect(ids(await cli('session', 'list'))).toEqual([here, there.id, elsewhere].sort());
  expect(ids(await cli('session', 'list', '--host', 'lab'))).toEqual([elsewhere]);
  expect(ids(await build.sandbox.cli('session', 'list'))).toEqual([ownId(there.id)]);
  expect((await cli('workspace', 'list')).map(({ host }: { host?: string }) => host).sort()).toEqual([
    'build',
    'lab',
    undefined,
  ]);
  expect(await cli('search', 'tee marker')).toMatchObject([{ host: 'build', sessionId: there.id }]);
  expect(await cli('task', 'request-review', 'T1', 'build:@1', '--revision', '1')).toEqual(failsWith('HOSTS_MIXED'));

  expect(await cli('send', 'biuld:latest', 'hello')).toEqual(failsWith('HOST_NOT_FOUND'));
  expect(await cli('job', 'start', '--host', '', 'true')).toEqual(failsWith('INVALID_COMMAND', 'blank'));
  expect(await cli('doctor', '--host', 'build')).toEqual(failsWith('NOT_SUPPORTED', 'ssh build wheelhouse doctor'));
  expect(await cli('rule', 'add', '--session', 'build:@1', '--cwd', '.', '--', 'ls')).toEqual(
    failsWith('INVALID_INPUT', 'full path'),
  );

  await cli('host', 'remove', 'build');
  expect(ids(await cli('session', 'list'))).toEqual([here, elsewhere].sort());
  expect(await build.sandbox.cli('session', 'list')).toMatchObject([{ process: 'live' }]);
});

test('real Claude Code on a host is allowed from here, and a lost reply is looked up: the command runs once', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  build.sandbox.model.script('append a line', [bash(APPEND)]);
  const session = await build.start('claude', 'append a line');
  const [request] = await cockpit.pending();
  expect(request).toMatchObject({ host: 'build', sessionId: session, summary: APPEND });
  await cockpit.until(session, { identity: { outcome: 'verified' } });

  build.wire.loseReplies();
  const allowing = cockpit.allow(request);
  await expect.poll(() => readIfThere(build.project, 'ran.txt')).toBe('once\n');
  build.wire.cut();

  expect(await allowing).toMatchObject({ id: request.id, decision: 'allow' });
  await cockpit.untilSettled(request.id, { state: 'delivered' });
  await cockpit.until(session, { activity: 'idle' });
  expect(await cockpit.call('approval.list', {})).toEqual([]);
  expect(readIfThere(build.project, 'ran.txt')).toBe('once\n');
});

test('a decision that had not arrived when the link was cut is not sent again, and does nothing if it comes late', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  await build.start('practice', APPEND);
  const [request] = await cockpit.pending();

  const held = build.wire.holdCalls();
  const allowing = cockpit.allow(request).catch((error: unknown) => error);
  await expect.poll(held.size).toBeGreaterThan(200);
  const deliver = held.late();
  expect(await allowing).toMatchObject(refusal('NOT_DELIVERED'));
  await deliver();
  expect(await cockpit.approval(request.id)).toMatchObject({ state: 'pending' });

  await cockpit.allow(request);
  await cockpit.untilSettled(request.id, { state: 'delivered' });
  await expect.poll(() => readIfThere(build.project, 'ran.txt')).toBe('once\n');
});

test('Always saves its rules on the host that asked, whose history lists what they allow', async () => {
  const cockpit = await testCockpit();
  const { call, sandbox } = cockpit;
  const build = await addHost(cockpit, 'build');
  await build.start('practice', 'touch one');
  const [{ id }] = await cockpit.pending();
  const { fingerprint } = await sandbox.cli('rule', 'draft', id);
  const { rules } = await call('rule.always', { id, fingerprint, for: 'workspace', widen: true });
  expect(rules).toMatchObject([{ host: 'build', roots: [build.project] }]);
  await build.start('practice', 'touch two');
  await expect.poll(() => call('approval.history', { rule: rules[0].id })).toMatchObject([{ summary: 'touch two' }]);
  expect(await sandbox.cli('rule', 'counts', '--host', 'build')).toMatchObject([{ id: rules[0].id, allowed: 1 }]);
});

test('while a host is offline its records are stale, nothing is queued, and its rules go on', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  const [asking, ruled] = [await build.start('practice', APPEND), await build.start('practice')];
  await cockpit.sandbox.cli('rule', 'add', '--host', 'build', '--cwd', build.project, '--', 'touch', 'ruled');
  const [request] = await cockpit.pending();
  await cockpit.until(ruled, { activity: 'idle' });

  build.wire.down();
  await build.until({ state: 'offline' });
  await expect(cockpit.allow(request)).rejects.toMatchObject(refusal('HOST_OFFLINE', 'nothing was sent'));
  await cockpit.served().stop();
  await build.sandbox.cli('send', ownId(ruled), 'touch ruled');
  await expect.poll(() => readIfThere(build.project, 'ruled')).toBe('');
  await build.sandbox.cli('session', 'rename', ownId(asking), 'renamed meanwhile');

  await cockpit.reopen();
  expect(await cockpit.pending()).toMatchObject([{ id: request.id, stale: true }]);
  expect((await cockpit.sandbox.run(['search', 'once'])).stderr).toContain('build is not connected');
  expect(await cockpit.show(asking)).toMatchObject({ stale: true, actions: [] });
  const heard: string[] = [];
  cockpit
    .served()
    .client.listen((message) => heard.push(message.type === 'host' && message.records ? 'snapshot' : message.type));
  await cockpit.call('host.follow', {});
  build.wire.up();
  await build.until({ state: 'connected', staleSince: null });

  const listed = (await cockpit.call('session.list', {})).find(({ id }) => id === asking);
  expect(listed).toMatchObject({ title: 'renamed meanwhile' });
  expect(listed).not.toHaveProperty('stale');
  expect(heard.filter((type) => type === 'snapshot')).toHaveLength(1);
  expect(heard).toContain('host-event');
  expect(await cockpit.approval(request.id)).toMatchObject({ state: 'pending' });
  expect(readIfThere(build.project, 'ran.txt')).toBeNull();
});

test('a frozen host holds up no other, and is found out', async () => {
  const cockpit = await testCockpit();
  const [frozen, lab] = await Promise.all([addHost(cockpit, 'frozen'), addHost(cockpit, 'lab')]);
  const stuck = await frozen.start('shell');
  const { pid } = await frozen.sandbox.cli('status');
  process.kill(pid, 'SIGSTOP');
  let answer: unknown = 'none yet';
  cockpit.read(stuck).catch((error: unknown) => (answer = error));

  await lab.start('practice', APPEND);
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => readIfThere(lab.project, 'ran.txt')).toBe('once\n');
  expect(await cockpit.call('session.list', {})).toHaveLength(2);
  expect(answer).toBe('none yet');
  expect((await cockpit.sandbox.run(['search', 'once'])).stderr).toMatch(/^wheelhouse: frozen .* was not searched.\n$/);

  await expect.poll(() => answer).toMatchObject(refusal('HOST_UNREACHABLE', 'stopped answering'));
  process.kill(pid, 'SIGCONT');
  await frozen.until({ state: 'connected' });
});

test('a job whose reply is lost is found, and not started again', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  build.wire.loseReplies();
  const starting = build.call('job.start', { command: APPEND, cwd: build.project });
  await expect.poll(() => readIfThere(build.project, 'ran.txt')).toBe('once\n');
  build.wire.cut();
  const { id } = await starting;
  expect(await build.call('job.list', {})).toMatchObject([{ id }]);
});

test('the cockpit that a link started gives way to one that the host’s user starts', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  const session = await build.start('shell');
  const own = await serve(build.sandbox);
  await build.until({ state: 'connected', connections: 2 });
  expect(await build.call('status', {})).toMatchObject({ pid: own.pid });
  expect(await cockpit.show(session)).toMatchObject({ process: 'live' });
  expect(await build.sandbox.cli('serve')).toEqual(failsWith('ALREADY_RUNNING'));
});

test('a host whose cockpit dies gets a new one, with its sessions and its runs', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  const run = await cockpit.sandbox.cli(
    'run',
    'submit',
    '--host',
    'build',
    '--key',
    'k',
    '--agent',
    'practice',
    '--cwd',
    build.project,
    APPEND,
  );
  const [request] = await cockpit.pending();
  await expect
    .poll(() => cockpit.call('run.list', {}))
    .toMatchObject([{ id: run.id, host: 'build', state: 'waiting_permission' }]);

  process.kill((await build.sandbox.cli('status')).pid, 'SIGKILL');
  await build.until({ state: 'connected', connections: 2 });
  await expect.poll(() => cockpit.allow(request).then(Boolean, () => false)).toBe(true);
  expect(await cockpit.call('run.wait', { run: run.id })).toMatchObject({ state: 'succeeded' });
  expect(readIfThere(build.project, 'ran.txt')).toBe('once\n');
});

test('an agent here reaches no host', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  await addPuppet(cockpit.sandbox);
  const agent = await cockpit.start('puppet');
  await expect.poll(() => tokenOf(cockpit.sandbox, agent)).toBeTruthy();
  const extraEnv = { WHEELHOUSE_TOKEN: tokenOf(cockpit.sandbox, agent)! };
  const asAgent = async (...args: string[]) =>
    JSON.parse((await cockpit.sandbox.run(['--json', ...args], { extraEnv })).stdout);
  const task = await build.call('task.create', { cwd: build.project, title: 'There', spec: 'Theirs' });

  expect(await asAgent('job', 'start', '--host', 'build', '--cwd', build.project, 'true')).toEqual(
    failsWith('FORBIDDEN'),
  );
  expect(await asAgent('task', 'show', task.id)).toEqual(failsWith('TASK_NOT_FOUND'));
  expect(await asAgent('task', 'list')).toEqual([]);
  expect(await asAgent('host', 'list')).toEqual(failsWith('FORBIDDEN'));
});

test('the names in an SSH config are suggested, also as Windows saves it and from included files', async () => {
  const { sandbox } = await testCockpit();
  mkdirSync(join(sandbox.home, '.ssh/conf.d'), { recursive: true });
  writeFileSync(
    join(sandbox.home, '.ssh/config'),
    '\ufeffHost build "lab" *.corp !old # none\r\n  HostName x\r\nInclude conf.d/* config\r\n',
  );
  writeFileSync(join(sandbox.home, '.ssh/conf.d/work'), 'host=gpu-1\n');
  expect(await sandbox.cli('host', 'suggest')).toEqual(['build', 'lab', 'gpu-1']);
});
