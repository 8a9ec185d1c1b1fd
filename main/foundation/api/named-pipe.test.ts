import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { dialPipe, listenOnPipe } from './named-pipe';

test('a client talks to the server that wrote the file, and tells nothing to one that took its address', async () => {
  const { home } = await testSandbox();
  const [file, address] = [join(home, 'api.sock'), join(home, 'pipe')];
  const server = createServer();
  await listenOnPipe(server, file, address, (socket) => socket.pipe(socket));
  expect(await text((await dialPipe(file)).end('a token'))).toBe('a token');
  await once(server.close(), 'close');

  for (const answer of [`${'0'.repeat(64)}\n`, 'short', '']) {
    const impostor = createServer((socket) => socket.once('data', () => socket.end(answer)));
    onTestFinished(() => void impostor.close());
    await once(impostor.listen(address), 'listening');
    await expect(dialPipe(file)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
    await once(impostor.close(), 'close');
  }
});
