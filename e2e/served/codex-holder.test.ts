// The Perl holder, with shell commands for Codex's two programs. The test speaks for both.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test as anywhere } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { perlHolder } from '../../main/agents/codex/perl-holder';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { ROOT } from '../support/sandbox';

const test = anywhere.runIf(process.platform === 'linux');

const SERVER = 'ln -s "$PWD/real" server; exec sleep 600';
const TERMINAL = 'touch started; read -r line; exit 7';

async function startHolder({ server = SERVER, terminal = TERMINAL, profile = 'model = "mine"', word = '' } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'wh-'));
  const path = (name: string) => join(home, name);
  const folder = { ...dataFolder({ WHEELHOUSE_HOME: home }), bin: join(ROOT, 'dist/main'), launcher: path('launcher') };
  writeFileSync(folder.launcher, `#!/bin/sh\nexec '${process.execPath}' '${folder.bin}'/$1.mjs $2`, { mode: 0o700 });
  writeFileSync(path('profile.toml'), profile);
  for (const [name, script] of Object.entries({ server, terminal }))
    writeFileSync(path(`${name}.sh`), `#!/bin/sh\n${script}`, { mode: 0o700 });
  const listener = createServer().listen(path('real'));
  await once(listener, 'listening');
  const echoes = new WebSocketServer({ server: listener, perMessageDeflate: true }).on('connection', (client) =>
    client.on('message', (data) => client.send(data)),
  );
  const environment = { PATH: process.env.PATH!, LANG: 'xx_XX', NODE_OPTIONS: '--require /nowhere' };
  const proxy = { socket: path('proxy'), profileFile: path('profile.toml'), keys: ['approval_policy'] };
  const commands = { server: [path('server.sh')], terminal: [path('terminal.sh'), word] };
  const settings = { socket: path('server'), usesPorts: false, needsGuard: false, proxy, ...commands };
  const plan = (await perlHolder(settings, { folder, environment }))!;
  const holder = spawn(plan.argv[0], plan.argv.slice(1), { cwd: home, env: { ...environment, ...plan.environment } });
  const ended = Promise.all([once(holder, 'exit'), text(holder.stderr)]).then(([[code], said]) => ({
    code: code as number,
    said,
  }));
  onTestFinished(async () => {
    holder.stdin.end();
    await ended;
    listener.close();
    rmSync(home, { recursive: true });
  });
  async function connect() {
    await expect.poll(() => existsSync(path('started'))).toBe(true);
    const client = new WebSocket(`ws+unix://${proxy.socket}`);
    await once(client, 'open');
    const echo = async () => String((await once(client, 'message'))[0]);
    async function request(method: string, params: object) {
      client.send(JSON.stringify({ method, params }));
      return (JSON.parse(await echo()) as { params: object }).params;
    }
    return { client, echo, request };
  }
  return { holder, path, ended, connect, echoes };
}

test('messages of any length pass whole, also in pieces with a ping between', async () => {
  const { client, echo } = await (await startHolder()).connect();
  for (const length of [0, 1, 125, 126, 65_535, 65_536, 5_000_000]) {
    const message = 'é'.repeat(length / 2) + 'x'.repeat(length % 2);
    client.send(message);
    expect((await echo()) === message, `${length} bytes`).toBe(true);
  }
  client.send('{"method":"thread/', { fin: false });
  client.ping();
  await once(client, 'pong');
  client.send('resume","params":{}}');
  expect(JSON.parse(await echo())).toEqual({ method: 'thread/resume', params: { config: { model: 'mine' } } });
});

test('a choice of permissions lasts over connections, and no thread starts without its settings', async () => {
  const { connect, path } = await startHolder();
  const first = await connect();
  const config = { model: 'mine' };
  expect(await first.request('thread/start', { approvalPolicy: 'never', cwd: '/é\n' })).toEqual({
    cwd: '/é\n',
    config,
  });
  const choice = { approvalPolicy: 'untrusted', approvalsReviewer: 'user', permissions: ':read-only' };
  await first.request('thread/settings/update', choice);
  first.client.terminate();
  const { client, request } = await connect();
  expect(await request('thread/start', { sandbox: 'any' })).toEqual({ ...choice, sandbox: null, config });

  rmSync(path('launcher'));
  client.send('{"method":"thread/start","params":{}}');
  await once(client, 'close');
});

test('while a message is given its settings, later ones wait and the server’s do not', async () => {
  const { connect, path, echoes } = await startHolder();
  const { client } = await connect();
  const heard: string[] = [];
  client.on('message', (data: Buffer) => heard.push(data.toString()));
  const held = 'touch waits; until [ -e go ]; do sleep 0.02; done; exec';
  writeFileSync(path('launcher'), readFileSync(path('launcher'), 'utf8').replace('\nexec', `\n${held}`));
  client.send('{"method":"thread/fork","params":{}}');
  client.send('later');
  await expect.poll(() => existsSync(path('waits'))).toBe(true);
  for (const each of echoes.clients) each.send('meanwhile');
  await expect.poll(() => heard).toEqual(['meanwhile']);
  writeFileSync(path('go'), '');
  await expect.poll(() => heard).toEqual(['meanwhile', expect.stringContaining('mine'), 'later']);
});

test('the terminal program gets its words and the user’s variables, and its end is the server’s', async () => {
  const word = '100%0A\n"é" $HOME';
  const { holder, path, ended, connect } = await startHolder({
    server: `trap 'kill $!; touch stopped' TERM; sleep 600 & ln -s "$PWD/real" server; wait`,
    terminal: `printf '%s|' "$@" "$NODE_OPTIONS" "$WHEELHOUSE_PROGRAM$PERL_BADLANG" >given; ${TERMINAL}`,
    word,
  });
  const { request } = await connect();
  expect(readFileSync(path('given'), 'utf8')).toBe(`${word}|--remote|unix://${path('proxy')}|--require /nowhere||`);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR1'] as const) holder.kill(signal);
  await request('model/list', {});
  holder.stdin.end();
  expect(await ended).toEqual({ code: 7, said: '' });
  await expect.poll(() => ['stopped', 'server', 'proxy'].filter((name) => existsSync(path(name)))).toEqual(['stopped']);
});

test.each([
  [{ server: 'echo No such setting >&2; exit 2' }, 1, /^No such setting/],
  [{ profile: '= broken' }, 1, /^Invalid TOML/],
  [{ terminal: 'kill -9 $$' }, 137, /^$/],
])('with %o it exits with %d, and says why', async (fault, code, said) => {
  expect(await (await startHolder(fault)).ended).toEqual({ code, said: expect.stringMatching(said) as string });
});
