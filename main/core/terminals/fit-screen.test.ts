import { expect, test } from 'vitest';
import { fitScreen } from './fit-screen';

const [rule, gap] = [(cells) => '─'.repeat(cells), (cells) => ' '.repeat(cells)];

test.each([
  ['a rule', `\x1b[2m${rule(30)}\x1b[m`, `\x1b[2m${rule(20)}\x1b[m`],
  ['text at the right edge', `${gap(24)}medium`, `${gap(14)}medium`],
  ['a box with wide characters', `│ 日本👍🏽${gap(21)}│`, `│ 日本👍🏽${gap(11)}│`],
  ['a padded line, which keeps its indentation', `${gap(10)}x${gap(10)}`, `${gap(10)}x${gap(9)}`],
])('%s is shortened to the panel’s width', (_name, line, fitted) => {
  expect(fitScreen(`short\n${line}`, 20)).toBe(`short\n${fitted}`);
});

test('a line of text is left to wrap', () => {
  const line = `${gap(8)}return session.expiresAt < now;`;
  expect(fitScreen(line, 36)).toBe(line);
});
