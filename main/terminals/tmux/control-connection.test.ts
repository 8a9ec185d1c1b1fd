import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { TMUX } from '../../../e2e/support/sandbox';
import { ControlConnection } from './control-connection';
import { ensurePrivateServer, SESSION_NAME } from './private-server';

const DEAF = { output() {}, notification() {}, closed() {}, resumed() {} };

async function connect(program = TMUX) {
  const sandbox = await testSandbox();
  const address = { program, socket: join(sandbox.home, 'tmux.sock') };
  await ensurePrivateServer(address, sandbox.env);
  const tmux = new ControlConnection(address, SESSION_NAME, DEAF);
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

test('a refused attach fails with tmux’s reason', async () => {
  const [socket] = await (await connect()).run('display', '-p', '#{socket_path}');
  const refused = new ControlConnection({ program: TMUX, socket }, '$99', DEAF);
  await expect(refused.run('display', '-p', 'never')).rejects.toThrow("can't find session");
});

const programs = [TMUX, ...(process.env.TEST_TMUXES?.split(delimiter).filter(Boolean) ?? [])];

test.each(programs)(
  'a capture by way of a buffer reads as a printed one, and leaves no buffer (%s)',
  async (program) => {
    const tmux = await connect(program);
    const pieces = fc.constantFrom(
      '\\',
      '\\033',
      '|\\',
      '$HOME',
      '\n',
      '\t',
      ' ',
      'é界',
      '\x1b[31m',
      '\x1b(0q\x1b(B',
      'x'.repeat(130),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(pieces), async (parts) => {
        const print = ['sh', '-c', 'printf "%s\\033]2;printed\\007" "$1"; read _', 'sh', parts.join('')];
        const [pane] = await tmux.run('new-window', '-d', '-P', '-F', '#{pane_id}', ...print);
        await expect
          .poll(() => tmux.run('display', '-p', '-t', pane, '#{pane_title}'), { interval: 5 })
          .toEqual(['printed']);
        for (const flags of [
          ['-e', '-J'],
          ['-e', '-N'],
          ['-J', '-E', '0'],
          ['-a', '-q'],
        ]) {
          // Only a capture that starts with -p is diverted.
          const [diverted, printed] = await tmux.request([
            ['capture-pane', '-p', '-t', pane, ...flags],
            ['capture-pane', '-t', pane, '-p', ...flags],
          ]);
          expect(diverted).toEqual(printed);
        }
      }),
      { numRuns: 30 },
    );
    expect(await tmux.run('list-buffers')).toEqual([]);
  },
);
