import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { post } from './post';

async function listen(handle: RequestListener) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/secret` };
}

test('a server that never answers is said to have timed out', async () => {
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  vi.spyOn(AbortSignal, 'timeout').mockImplementationOnce(() => timeout(50));
  const { url } = await listen(() => undefined);
  expect(await post(url, {}, '')).toBe('it did not answer within 10 seconds');
});

test('a dropped, an insecure and a refused connection each have plain words', async () => {
  const { server, url } = await listen(({ socket }) => socket.destroy());
  expect(await post(url, {}, '')).toBe('it closed the connection without answering');
  expect(await post(url.replace('http', 'https'), {}, '')).toBe('a secure connection to it could not be made');
  await once(server.close(), 'close');
  expect(await post(url, {}, '')).toBe('nothing listens at its address');
});
