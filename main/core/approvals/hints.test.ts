import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { hintsFor } from './hints';

test('destructive commands and paths outside the workspace are flagged, and everyday ones are not', async () => {
  const root = (await testSandbox()).folder();
  symlinkSync('/usr', join(root, 'link'));
  const hints = (command: string) => hintsFor({ kind: 'command', command, description: null, options: {} }, root, root);

  expect(await hints("/bin/bash -lc 'make && sudo rm -fr build >/usr/log'")).toEqual([
    'Runs as root',
    'Deletes folders with everything in them',
    'Outside the workspace: /usr/log',
  ]);
  expect(await hints('echo $(git push --force origin)')).toEqual(['Overwrites history on a remote']);
  expect(await hints('cp a link/b')).toEqual(['Outside the workspace: /usr/b']);
  for (const command of [
    'rm a.txt',
    'git push',
    'echo "rm -rf x"',
    '/usr/bin/make 2>/dev/null',
    'grep /api/users src',
    'git checkout -b x',
  ])
    expect(await hints(command), command).toEqual([]);
  expect(await hintsFor({ kind: 'tool', tool: 'Read', input: { file_path: '/etc/hosts' } }, root, root)).toHaveLength(
    1,
  );
});
