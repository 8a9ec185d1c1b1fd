import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { testCockpit, testSandbox } from '../support/cockpit';

test('bash completes commands, flags, choices and what the cockpit holds', async () => {
  const cockpit = await testCockpit();
  const { env, data } = cockpit.sandbox;
  await cockpit.start('practice', 'true');
  const [request] = await cockpit.pending();
  const script =
    'eval "$(wheelhouse completion bash)"; COMP_LINE=$1; COMP_POINT=${#1}; _wheelhouse wheelhouse "${1##*[ =]}"; echo "${COMPREPLY[@]}"';
  const complete = (line: string) =>
    execFileSync('bash', ['-c', script, 'bash', `wheelhouse ${line}`], {
      env: { ...env, PATH: `${data}/bin:${env.PATH}` },
      encoding: 'utf8',
    }).trim();

  expect(complete('ses')).toBe('session');
  expect(complete('--json session ren')).toBe('rename');
  expect(complete('session new --work')).toBe('--worktree');
  expect(complete('session new --title x --agent pr')).toBe('practice');
  expect(complete('session new --agent=pr')).toBe('practice');
  expect(complete('session new --mode as')).toBe('ask');
  expect(complete('approval export --format ')).toBe('jsonl csv');
  expect(complete('approval show ')).toBe(request.id);
  expect(complete('shortcut set hist')).toBe('history');
  expect(complete('send @')).toBe('@1');
  expect(complete('send --key "a b" ')).toBe('@1');
  expect(complete('--host=elsewhere send ')).toBe('');
  expect(complete('send @1 ')).toBe('');
});

test('a mistake points to the help of its own command, which says what is required', async () => {
  const sandbox = await testSandbox();
  const { stderr } = await sandbox.run(['approval', 'allow', 'some-id']);
  expect(stderr).toContain('See: wheelhouse approval allow --help');
  expect((await sandbox.run(['approval', 'allow', '--help'])).stdout).toMatch(/--fingerprint \S+ +Required/);
});
