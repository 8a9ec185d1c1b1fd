import { expect, test } from 'vitest';
import { summarise } from './approval-row';

test.each([
  ['echo a\n\necho b\n', 'echo a ↵ echo b'],
  [`ls${' '.repeat(5_000)}; rm x`, 'ls ; rm x'],
  ['\ufeffls\r', '⟨U+FEFF⟩ls⟨U+000D⟩'],
])('a summary hides no part of a short command (%#)', (command, summary) => {
  expect(summarise({ cwd: '/', detail: { kind: 'command', command, description: null, options: {} } })).toBe(summary);
});
