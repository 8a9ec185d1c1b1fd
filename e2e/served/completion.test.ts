import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, testSandbox } from '../support/cockpit';
import { ROOT } from '../support/sandbox';

test('bash completes commands, flags, choices and running sessions', async () => {
  const cockpit = await testCockpit();
  const { env, data } = cockpit.sandbox;
  await cockpit.start('shell');
  const script =
    'eval "$(wheelhouse completion bash)"; COMP_WORDS=(wheelhouse "$@"); COMP_CWORD=$#; _wheelhouse; echo "${COMPREPLY[@]}"';
  const complete = (...words: string[]) =>
    execFileSync('bash', ['-c', script, 'bash', ...words], {
      env: { ...env, PATH: `${data}/bin:${env.PATH}` },
      encoding: 'utf8',
    }).trim();

  expect(complete('ses')).toBe('session');
  expect(complete('--json', 'session', 'ren')).toBe('rename');
  expect(complete('session', 'new', '--work')).toBe('--worktree');
  expect(complete('session', 'new', '--title', 'x', '--agent', 'pr')).toBe('practice');
  expect(complete('approval', 'export', '--format', '')).toBe('jsonl csv');
  expect(complete('send', '')).toBe('@1');
  expect(complete('send', '@1', '')).toBe('');
});

test('the command reference is current: run "wheelhouse reference > docs/commands.md"', async () => {
  const { stdout } = await (await testSandbox()).run(['reference']);
  expect(readFileSync(join(ROOT, 'docs/commands.md'), 'utf8')).toBe(stdout);
});
