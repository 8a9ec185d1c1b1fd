import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { testSandbox } from '../../e2e/support/cockpit';
import { TMUX } from '../../e2e/support/sandbox';
import { ControlConnection } from './control-connection';
import { ensurePrivateServer, SESSION_NAME } from './private-server';

async function connect() {
  const sandbox = await testSandbox();
  const address = { program: TMUX, socket: join(sandbox.home, 'tmux.sock') };
  await ensurePrivateServer(address, sandbox.env);
  const tmux = new ControlConnection(address, SESSION_NAME, { output() {}, notification() {}, closed() {} });
  onTestFinished(() => tmux.run('kill-server').then(tmux.close.bind(tmux), () => undefined));
  return tmux;
}

test('any text reaches real tmux as one literal argument', async () => {
  const tmux = await connect();
  const syntax = fc.constantFrom(';', '#{pid}', '$HOME', '~', '"', "'", '\\', '\n', '{', '%if', '-t', ' ');
  const texts = fc.array(fc.oneof(syntax, fc.string({ unit: 'grapheme' }))).map((parts) => `${parts.join('')}.`);
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      await tmux.run('set', '-g', '--', '@text', text);
      expect((await tmux.run('display', '-p', '#{n:@text}'))[0]).toBe(String(Buffer.byteLength(text)));
    }),
  );
});

test('a failed or unparsable command fails only its own request', async () => {
  const tmux = await connect();
  const results = await Promise.allSettled([
    tmux.request([
      ['display', '-p', 'one'],
      ['kill-pane', '-t', '%99'],
      ['display', '-p', 'never'],
    ]),
    tmux.run('no-such-command'),
    tmux.run('display', '-p', 'after'),
  ]);
  expect(results).toMatchObject([
    { reason: { message: expect.stringContaining('%99') } },
    { reason: { message: expect.stringContaining('no-such-command') } },
    { value: ['after'] },
  ]);
});
