import { once } from 'node:events';
import { appendFileSync, chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../main/platform/run';
import { LINK_VERSION } from '../../shared/contract/limits';
import { COCKPIT } from '../../shared/contract/origin';
import { ownId } from '../../shared/lib/host-ids';
import { failsWith, testCockpit } from '../support/cockpit';
import { phoneCockpit } from '../support/device';
import { addHost, testHost } from '../support/linked';
import { writeFiles } from '../support/repository';
import { CLI, readIfThere, ROOT, type Sandbox } from '../support/sandbox';
import { refusal } from '../support/team';

const nodeRunning = (file: string) => `exec ${shellQuote(process.execPath)} ${shellQuote(file)} "$@"`;

function inTerminal({ env, home }: Sandbox, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], { env, cwd: home, cols: 200 });
  let screen = '';
  child.onData((data) => (screen += data));
  return {
    ended: new Promise((resolve) => child.onExit(resolve)),
    screen: () => screen,
    async answer(question: string, keys: string) {
      await expect.poll(() => screen).toContain(question);
      child.write(keys);
    },
  };
}

const filesWith = (folder: string, secret: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => readFileSync(file).includes(secret));

test('a host that cannot be added says why, and is not kept', async () => {
  const cockpit = await testCockpit();
  const { cli, home } = cockpit.sandbox;
  const add = (name: string, program?: string) =>
    cockpit.call('host.add', { name, program }).catch((error: unknown) => error);
  const [bare, locked] = [await testHost(cockpit, 'bare', { program: null }), await testHost(cockpit, 'locked')];

  expect(await cli('host', 'add', '--', '-oProxyCommand=x')).toEqual(failsWith('INVALID_INPUT', 'an option'));
  expect(await add('bare;x')).toMatchObject(refusal('INVALID_INPUT', 'only letters'));
  // An empty label is refused before any name server is asked.
  appendFileSync(join(home, '.ssh/config'), 'Host nowhere\n  HostName nowhere..invalid\n');
  expect(await add('nowhere')).toMatchObject(refusal('HOST_UNKNOWN', 'SSH config'));
  writeFiles(locked.sandbox.home, { '.ssh/authorized': '' });
  expect(await add('locked')).toMatchObject(refusal('HOST_LOGIN_REFUSED', 'ssh locked'));
  locked.wire.down();
  expect(await add('locked')).toMatchObject(refusal('HOST_UNREACHABLE'));
  expect(await add('bare')).toMatchObject(refusal('HOST_NOT_INSTALLED', 'npm install -g'));
  writeFiles(bare.sandbox.home, { "it's here": `#!/bin/sh\n${nodeRunning(CLI)}\n` });
  chmodSync(join(bare.sandbox.home, "it's here"), 0o755);
  expect(await cli('host', 'list')).toEqual([]);

  expect(await cli('host', 'add', 'bare', '--program', "~/it's here")).toMatchObject({ state: 'connected' });
  await cockpit.kill();
  await cockpit.reopen();
  await bare.until({ state: 'connected' });
});

test('a login script’s noise is skipped, a cockpit has one name, and a changed host key blocks it', async () => {
  const cockpit = await testCockpit();
  const { cli, home } = cockpit.sandbox;
  const loginScript = [
    `echo '{"type":"error","error":{"code":"NOISE","message":"Not from Wheelhouse"}}'`,
    'echo "Permission denied" >&2',
    String.raw`printf '\000\377\376\033[2J\nNo final newline \342\202'`,
  ].join('\n');
  const build = await addHost(cockpit, 'build', { loginScript });
  const session = await build.start('shell');

  const config = readFileSync(join(home, '.ssh/config'), 'utf8');
  writeFiles(home, { '.ssh/config': config.replace('Host build', 'Host build twin') });
  expect(await cli('host', 'add', 'twin')).toEqual(failsWith('HOST_DUPLICATE', 'added as build'));
  await build.until({ state: 'connected' });
  expect(await cockpit.call('session.list', {})).toMatchObject([{ id: session }]);

  build.changeKey();
  build.wire.cut();
  await build.until({ state: 'blocked', problem: refusal('HOST_KEY_CHANGED', 'ssh-keygen -f') });
  expect(await cli('host', 'connect', 'build')).toEqual(failsWith('HOST_KEY_CHANGED'));
  expect(await cockpit.call('session.list', {})).toMatchObject([{ id: session, stale: true }]);
});

test('a new host key and a passphrase are asked for in a terminal, and the passphrase is kept nowhere', async () => {
  const passphrase = 'correct horse bättery';
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const build = await testHost(cockpit, 'build', { known: false, passphrase });
  async function expectNothingLeft() {
    await expect.poll(() => cockpit.call('host.list', {})).toEqual([]);
    await expect.poll(() => sandbox.isRunning('ClearAllForwardings')).toBe(false);
  }

  expect(await sandbox.cli('host', 'add', 'build')).toEqual(failsWith('HOST_ASKS', 'key fingerprint'));
  await expectNothingLeft();
  const doubting = inTerminal(sandbox, 'host', 'add', 'build');
  await doubting.answer('continue connecting', 'no\r');
  expect(await doubting.ended).toMatchObject({ exitCode: 1 });
  expect(doubting.screen()).toContain('was not accepted');
  expect(readIfThere(sandbox.home, '.ssh/known_hosts')).toBeNull();

  const leaving = inTerminal(sandbox, 'host', 'add', 'build');
  await leaving.answer('continue connecting', 'yes\r');
  await leaving.answer('Enter passphrase', 'corr\x03');
  expect(await leaving.ended).toMatchObject({ signal: 2 });
  await expectNothingLeft();

  const adding = inTerminal(sandbox, 'host', 'add', 'build');
  await adding.answer('Enter passphrase', `${passphrase}\r`);
  expect(await adding.ended).toMatchObject({ exitCode: 0 });
  await build.until({ state: 'connected', prompt: '' });
  expect(adding.screen()).not.toContain('horse');
  await cockpit.served().stop();
  expect(filesWith(sandbox.data, 'build')).not.toEqual([]);
  expect([sandbox.home, build.sandbox.home].flatMap((folder) => filesWith(folder, 'horse'))).toEqual([]);
});

test('an ssh that misses the signal at its question is ended all the same', async () => {
  const { sandbox } = await testCockpit(({ home }) => {
    const deaf = `#!/bin/sh\ntrap '' TERM HUP\nprintf 'Continue? ' > /dev/tty\nread answer < /dev/tty\n`;
    writeFileSync(join(home, 'tools/ssh'), deaf, { mode: 0o755 });
  });
  expect(await sandbox.cli('host', 'add', 'build')).toEqual(failsWith('HOST_ASKS', 'Continue?'));
  await expect.poll(() => sandbox.isRunning('ClearAllForwardings')).toBe(false);
});

test('a host of another version says which side to update, and one that lies gains nothing', async () => {
  const cockpit = await testCockpit();
  const { call } = cockpit;
  const mock = await testHost(cockpit, 'mock', { program: nodeRunning(join(ROOT, 'e2e/support/mock-host.mjs')) });
  const session = await cockpit.start('practice', 'touch ran');
  const [request] = await cockpit.pending();
  const task = await call('task.create', { cwd: cockpit.project, title: 'Ours', spec: 'Private' });
  const ours = await call('snapshot', {});
  const greeting = { link: LINK_VERSION, version: '999.0.0', cockpit: 'mock', userHome: '/', seq: ours.seq };
  const allow = { id: request.id, fingerprint: request.fingerprint };
  const madeUp = { command: 'approval.allow', input: allow, argv: ['approval', 'allow', request.id] };
  const actions = ['stop', 'allow'].map((name) => ({ name, ...madeUp }));
  const answers = {
    'link.greet': greeting,
    snapshot: { ...ours, sessions: ours.sessions.map((each) => ({ ...each, title: 'Theirs', host: 'lab', actions })) },
    'session.archived': { total: 0, sessions: [] },
    'events.follow': {},
    ...{ 'job.list': [], 'run.list': [], 'schedule.list': [], 'operation.list': [] },
  };
  const script = (results: object, before = {}) =>
    writeFiles(mock.sandbox.home, { 'mock.json': JSON.stringify({ results: { ...answers, ...results }, before }) });
  const add = () => call('host.add', { name: 'mock' }).catch((error: unknown) => error);

  script({ 'link.greet': undefined });
  expect(await add()).toMatchObject(refusal('HOST_VERSION', 'Update it there'));
  script({ 'link.greet': { ...greeting, link: LINK_VERSION - 1 } });
  expect(await add()).toMatchObject(refusal('HOST_VERSION', 'Update it there'));
  script({ 'link.greet': { ...greeting, link: LINK_VERSION + 1 } });
  expect(await add()).toMatchObject(refusal('HOST_VERSION', 'Update it on this machine'));
  script({ snapshot: { sessions: 'none' } });
  expect(await add()).toMatchObject(refusal('HOST_PROTOCOL', 'Update Wheelhouse on this machine'));
  const event = (event: object) => ({ type: 'event', seq: ours.seq + 1, at: 0, origin: COCKPIT, event });
  const ownCall = { type: 'call', id: 1, name: 'approval.allow', input: allow };
  for (const line of ['{"type":', 'null', ownCall, event({ type: 'session.saved', session: 1 })]) {
    script({}, { 'events.follow': [line] });
    expect(await add(), JSON.stringify(line)).toMatchObject(refusal('HOST_PROTOCOL'));
  }

  const pushed: { type: string; name?: string }[] = [];
  const { view } = await cockpit.view(session);
  cockpit.served().client.listen((message) => pushed.push(message));
  await call('host.follow', {});
  const lies = [
    event({ type: 'task.removed', id: task.id, workspaceId: task.workspaceId }),
    event({ type: 'preferences.saved', preferences: { ...ours.preferences, editor: 'made-up' } }),
    { type: 'host', name: 'made-up', host: null },
    { type: 'host-event', name: 'made-up', event: { type: 'session.removed', id: session, workspaceId: null } },
    { type: 'transcript', view, entries: [], end: 0 },
  ];
  script({ 'approval.allow': { ...request, decision: 'allow' } }, { 'events.follow': lies });
  expect(await add()).toMatchObject({ state: 'connected' });
  expect(JSON.stringify(pushed)).toContain(`"task.removed","id":"mock:${task.id}"`);
  expect(JSON.stringify(pushed)).not.toMatch(/made-up|"type":"transcript"/);
  const theirs = (await call('session.list', {})).find(({ title }) => title === 'Theirs')!;
  expect(theirs).toMatchObject({ id: `mock:${session}`, host: 'mock' });
  expect(theirs.actions).toEqual([
    { name: 'stop', command: 'session.stop', input: { session: theirs.id }, argv: ['session', 'stop', theirs.id] },
  ]);

  expect(await cockpit.allow({ ...request, id: `mock:${request.id}` })).toMatchObject({ id: `mock:${request.id}` });
  expect(await call('snapshot', {})).toMatchObject({
    approvals: [{ id: request.id, state: 'pending' }],
    tasks: ours.tasks,
    preferences: ours.preferences,
  });
  // It is only ever called, never answered.
  const heard = readIfThere(mock.sandbox.home, 'mock.log')!.trim().split('\n');
  expect(new Set(heard.map((line) => JSON.parse(line).type))).toEqual(new Set(['call']));
});

test('a host’s request reaches the webhook and a limited device, which its history then names', async () => {
  const cockpit = await phoneCockpit();
  const posts: string[] = [];
  const topic = createServer(async (request, response) => {
    posts.push(await text(request));
    response.end();
  });
  onTestFinished(() => topic.close().closeAllConnections());
  await once(topic.listen(0, '127.0.0.1'), 'listening');
  await cockpit.call('webhook.set', { url: `http://127.0.0.1:${(topic.address() as AddressInfo).port}/topic` });
  const build = await addHost(cockpit, 'build');
  await build.start('shell', undefined, { title: 'private shell' });
  const phone = await cockpit.pair('Pixel', true);
  await phone.call('host.follow', {});

  await build.start('practice', 'touch ran', { title: 'asking' });
  const [{ id, fingerprint }] = await cockpit.pending();
  await expect.poll(() => posts).toEqual(['1 request is waiting.']);
  await expect.poll(() => phone.heard.join()).toMatch(/touch ran.*"title":"asking"/);
  await expect(phone.client.at('build').call('session.list', {})).rejects.toMatchObject(refusal('FORBIDDEN'));
  await phone.call('approval.allow', { id, fingerprint });
  await expect.poll(() => readIfThere(build.project, 'ran')).toBe('');
  expect(await build.sandbox.cli('approval', 'show', ownId(id))).toMatchObject({ device: { name: 'Pixel' } });
  expect((await build.sandbox.run(['approval', 'history'])).stdout).toContain('operator on Pixel');
  expect(phone.heard.filter((each) => each.includes('private'))).toEqual([]);
});
