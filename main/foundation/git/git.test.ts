import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { Git } from './git';

test('a declared exit code is a result, and any other throws with the arguments and the output', async () => {
  const git = new Git(tmpdir(), { PATH: process.env.PATH!, LC_ALL: 'C' });
  const args = ['check-ref-format', '--branch', 'a..b'];
  expect(await git.runExpecting(args, [128])).toEqual({ code: 128, output: '' });
  await expect(git.runExpecting(args, [1])).rejects.toMatchObject({
    code: 'GIT_FAILED',
    message: expect.stringContaining('not a valid branch name'),
    details: { args },
  });
  expect(await git.in('/no/such/folder').isInRepository()).toBe(false);
});
