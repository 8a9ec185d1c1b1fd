import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { parseExclusiveFlocks } from '../../platform/linux-processes';
import { parseLsofNames } from '../../platform/macos-processes';
import { platform } from '../../platform/platform';
import { incarnationOf } from '../../platform/processes';
import { verifyIdentity } from './verify';

test('a process that changes while the evidence is read is not verified', async () => {
  const shell = spawn('sh', ['-c', 'read line; exec cat'], { env: { PATH: process.env.PATH } });
  onTestFinished(() => shell.kill());
  await expect.poll(() => platform.processes.argumentsOf(shell.pid)).toContain('-c');
  const root = (await incarnationOf(shell.pid))!;
  const verify = (meanwhile: () => unknown) =>
    verifyIdentity(
      { root, binding: null, checkTerminal: async () => 'There' },
      {
        findProcess: async () => root,
        idInArguments: () => null,
        async readClaim() {
          await meanwhile();
          return { outcome: 'verified', nativeId: 'n', source: 'test', text: 'Found', followsSwitches: false };
        },
      },
    );

  expect(await verify(() => undefined)).toMatchObject({ identity: { outcome: 'verified' } });
  const changed = await verify(async () => {
    shell.write('\r');
    await expect.poll(() => platform.processes.argumentsOf(shell.pid)).toEqual(['cat']);
  });
  expect(changed).toMatchObject({ identity: { outcome: 'process_changed' }, binding: null });
});

test('only held, exclusive flocks count, and lsof’s names are read whole', () => {
  const table = [
    '1: FLOCK  ADVISORY  WRITE 10 fe:01:77 0 EOF',
    '1: -> FLOCK  ADVISORY  WRITE 11 fe:01:77 0 EOF',
    '2: FLOCK  ADVISORY  READ 12 fe:01:78 0 EOF',
    '3: POSIX  ADVISORY  WRITE 13 fe:01:79 0 EOF',
  ];
  expect(parseExclusiveFlocks(table.join('\n'))).toEqual([{ pid: 10, file: '254:1:77' }]);
  expect(parseLsofNames('p42\nfcwd\nn/Users/a b\nf7\nn127.0.0.1:5000\n')).toEqual(['/Users/a b', '127.0.0.1:5000']);
});
