import { expect, test } from 'vitest';
import { TerminalIncarnation } from './terminal';

test('a stored terminal that does not say whether it is durable is so only in tmux', () => {
  const root = { pid: 7, start: '1' };
  const pane = { socket: '/s', id: '%1', server: root };
  expect(TerminalIncarnation.parse({ root, pane }).durable).toBe(true);
  expect(TerminalIncarnation.parse({ root, pane: null }).durable).toBe(false);
  expect(TerminalIncarnation.parse({ root, pane: null, durable: true }).durable).toBe(true);
});
