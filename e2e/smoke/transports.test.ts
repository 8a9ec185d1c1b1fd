import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { failsWith, testCockpit, testSandbox } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';

const hello = (token: string, protocol = 1) => JSON.stringify({ type: 'hello', protocol, token });
const STATUS = JSON.stringify({ type: 'call', id: 1, name: 'status' });

test('the browser’s door checks the token, the Host and the Origin', async () => {
  const { served } = await testCockpit();
  const url = new URL(served().url);
  const token = url.hash.replace('#token=', '');
  async function firstReply(given: string, headers = {}) {
    const socket = new WebSocket(`ws://${url.host}/api`, { headers });
    await once(socket, 'open');
    socket.send(hello(given));
    socket.send(STATUS);
    const [reply] = await once(socket, 'message');
    socket.close();
    return JSON.parse(String(reply));
  }
  const page = async (headers = {}) => (await once(get(url, { headers }), 'response'))[0].resume();

  expect(url.hostname).toBe('127.0.0.1');
  expect(await firstReply(token, { origin: url.origin })).toMatchObject({ value: { pid: served().pid } });
  expect(await firstReply('guess')).toMatchObject(failsWith('UNAUTHORIZED'));
  await expect(firstReply(token, { origin: 'http://127.0.0.1:1' })).rejects.toThrow('403');
  await expect(firstReply(token, { host: 'rebound.example' })).rejects.toThrow('403');
  expect(await page({ host: 'rebound.example' })).toMatchObject({ statusCode: 403 });
  expect((await page()).headers['content-security-policy']).toContain("script-src 'self';");
  expect(await (await testSandbox()).cli('serve', '--port', url.port)).toMatchObject(
    failsWith('PORT_UNAVAILABLE', 'in use'),
  );
});

test('the local socket refuses what is not the protocol, and goes on serving', async () => {
  const { sandbox, call, served } = await testCockpit();
  const operator = hello(readFileSync(join(sandbox.data, 'operator.token'), 'utf8'));
  async function refusal(...lines: string[]) {
    const socket = connect(join(sandbox.data, 'api.sock'));
    socket.write(`${lines.join('\n')}\n`);
    return JSON.parse(await text(socket));
  }
  expect(await refusal(STATUS)).toMatchObject(failsWith('UNAUTHORIZED'));
  expect(await refusal(hello('guess'), STATUS)).toMatchObject(failsWith('UNAUTHORIZED'));
  expect(await refusal(hello('guess', 2))).toMatchObject(failsWith('PROTOCOL_MISMATCH'));
  expect(await refusal(operator, '{')).toMatchObject(failsWith('INVALID_INPUT', 'not JSON'));
  expect(await refusal(operator, 'x'.repeat(17 * 1024 * 1024))).toMatchObject(failsWith('TOO_LARGE'));
  await expect(served().client.call('constructor' as never, {} as never)).rejects.toMatchObject({
    code: 'UNKNOWN_COMMAND',
  });
  await expect(call('session.list', { extra: 1 } as never)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
});

test('a caller that never reads is dropped, and others are served', async () => {
  const { sandbox, call, project } = await testCockpit();
  const { id } = await call('task.create', { cwd: project, title: 'Long', spec: 'x'.repeat(32_000) });
  const socket = connect(join(sandbox.data, 'api.sock')).on('error', () => undefined);
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const show = JSON.stringify({ type: 'call', id: 1, name: 'task.show', input: { task: id } });
  socket.write(`${hello(readFileSync(join(sandbox.data, 'operator.token'), 'utf8'))}\n${`${show}\n`.repeat(4_500)}`);
  await expect.poll(() => readIfThere(sandbox.data, 'logs/wheelhouse.log')).toContain('does not read');
  socket.resume();
  await closed;
  expect(await call('task.list', {})).toHaveLength(1);
});

test('a client that follows from its snapshot misses nothing in between', async () => {
  const { call, project, served } = await testCockpit();
  const { seq } = await call('snapshot', {});
  const { id } = await call('workspace.add', { dir: project });
  const heard: unknown[] = [];
  served().client.listen((message) => message.type === 'event' && heard.push([message.seq, message.event.type]));
  await call('events.follow', { after: seq });
  await call('workspace.remove', { workspace: id });
  expect(heard).toEqual([
    [seq + 1, 'workspace.saved'],
    [seq + 2, 'workspace.removed'],
  ]);
});
