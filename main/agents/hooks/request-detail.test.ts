import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { describeRequest } from './request-detail';

const describe = (cwd: string, tool: string, input: object) => describeRequest({ tool, input } as never, cwd);

test('the diff on a card, applied to the file, gives exactly what will be written', async () => {
  const { home } = await testSandbox();
  const text = fc
    .array(fc.constantFrom('a\n', 'b\n', '\n', '+c', '-- d\n', '@@ é\n'), { maxLength: 30 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, text, async (before, content) => {
      fc.pre(before !== content);
      writeFileSync(join(home, 'file'), before);
      const detail = await describe(home, 'Write', { file_path: 'file', content });
      expect(detail.kind === 'edit' && applyPatch(before, `${detail.files[0].diff.join('\n')}\n`)).toBe(content);
    }),
  );
});

test('replacement text is literal, and replace_all shows every place', async () => {
  const { home } = await testSandbox();
  writeFileSync(join(home, 'file'), 'x\nx\n');
  expect(
    await describe(home, 'Edit', { file_path: 'file', old_string: 'x', new_string: '$&$1', replace_all: true }),
  ).toMatchObject({
    files: [{ diff: ['@@ -1,2 +1,2 @@', '-x', '-x', '+$&$1', '+$&$1'] }],
  });
});

test('input that cannot be shown truly as a diff or a command is shown as it is', async () => {
  const { home } = await testSandbox();
  execFileSync('mkfifo', [join(home, 'pipe')]);
  for (const [tool, input] of [
    ['Write', { file_path: 'pipe', content: 'x' }],
    ['Write', { file_path: 'new', content: 'x', mode: '777' }],
    ['Edit', { file_path: '.bash_profile', old_string: 'not there', new_string: 'x' }],
  ] as const) {
    expect(await describe(home, tool, input)).toEqual({ kind: 'tool', tool, input });
  }
  expect(await describe(home, 'Bash', { command: 'ls', dangerouslyDisableSandbox: true })).toMatchObject({
    options: { dangerouslyDisableSandbox: true },
  });
});
