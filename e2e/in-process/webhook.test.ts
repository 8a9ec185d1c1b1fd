import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { withDevices } from '../support/device';
import { failsWith } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { MINUTE, SECOND } from './support/manual-time';

/** Takes posts as an ntfy topic does, after answering the first ones with `failures`. */
async function mockTopic(...failures: number[]) {
  const posts: { path?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    posts.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(failures.shift() ?? 200, { location: '/elsewhere' }).end();
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}/secret-topic`, posts, bodies: () => posts.map(({ body }) => body) };
}

test('the webhook says once that something waits, and what only when asked to', async () => {
  const cockpit = await withDevices(await testCockpit());
  const { cli } = cockpit.sandbox;
  const topic = await mockTopic();
  expect(await cli('webhook', 'set', `--url=http://me:p%40ss@${topic.host}/secret-topic`)).toEqual({
    origin: `http://${topic.host}`,
    details: false,
    lastError: null,
  });
  await cockpit.kill();
  await cockpit.reopen();

  await cockpit.start('stand-in', 'echo private');
  await cockpit.pending();
  await cockpit.time.advance(MINUTE);
  expect(topic.bodies()).toEqual(['1 request is waiting.']);
  expect(topic.posts[0]).toMatchObject({
    path: '/secret-topic',
    headers: { title: 'Wheelhouse', click: cockpit.url, authorization: `Basic ${btoa('me:p@ss')}` },
  });
  expect(JSON.stringify(topic.posts)).not.toContain('private');

  await cli('webhook', 'set', '--details');
  await cockpit.start('stand-in', 'echo größer', { title: 'second' });
  await cockpit.pending(2);
  await cockpit.time.advance(MINUTE);
  expect(topic.bodies()).toEqual(['1 request is waiting.', '2 requests are waiting.\nsecond: echo größer']);
  expect(JSON.stringify(await cockpit.call('events.list', { after: 0, limit: 1_000 }))).not.toContain('secret-topic');
});

test('a failed post is shown, and tried again while the request waits', async () => {
  const cockpit = await testCockpit();
  const topic = await mockTopic(503);
  const lastError = async () => (await cockpit.call('webhook.show', {})).lastError;
  await cockpit.call('webhook.set', { url: topic.url });
  await cockpit.start('stand-in', 'echo hello');
  await cockpit.pending();
  await cockpit.time.advance(2 * SECOND);
  expect(await lastError()).toBe('HTTP 503');
  await cockpit.time.advance(MINUTE);
  expect(await lastError()).toBe(null);
  expect(topic.bodies()).toEqual(['1 request is waiting.', '1 request is waiting.']);
});

test('a test message reports its failure, and follows no redirect', async () => {
  const { cli } = (await testCockpit()).sandbox;
  const topic = await mockTopic(307);
  expect(await cli('webhook', 'test')).toMatchObject(failsWith('NO_WEBHOOK'));
  expect(await cli('webhook', 'set', '--url=ntfy/topic')).toMatchObject(failsWith('INVALID_INPUT', 'http or https'));
  await cli('webhook', 'set', `--url=${topic.url}`);
  expect(await cli('webhook', 'test')).toMatchObject(failsWith('WEBHOOK_FAILED', 'HTTP 307'));
  expect(await cli('webhook', 'test')).toMatchObject({ lastError: null });
  await cli('webhook', 'remove');
  expect(await cli('webhook', 'test')).toMatchObject(failsWith('NO_WEBHOOK'));
  expect(topic.posts.map(({ path }) => path)).toEqual(['/secret-topic', '/secret-topic']);
});

test('finished work reaches the webhook, unless its kind is muted', async () => {
  const cockpit = await testCockpit();
  const topic = await mockTopic();
  await cockpit.call('webhook.set', { url: topic.url, details: true });
  expect(await cockpit.sandbox.cli('inbox', 'mute', 'finished')).toEqual({ muted: ['finished'] });
  const session = await cockpit.start('stand-in', undefined, { mode: 'auto', title: 'docs' });
  await cockpit.converse(session, 'one');
  await cockpit.time.advance(MINUTE);
  expect([topic.bodies(), await cockpit.call('inbox.list', {})]).toMatchObject([[], [{ kind: 'finished' }]]);
  await cockpit.call('inbox.unmute', { kind: 'finished' });
  await cockpit.converse(session, 'two');
  await cockpit.time.advance(MINUTE);
  expect(topic.bodies()).toEqual(['1 item is waiting.\ndocs: Finished: Done.']);
});
