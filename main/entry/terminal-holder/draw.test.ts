import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf } from '../../../e2e/support/cells';
import { registerWidthRules } from '../../../shared/features/terminals/cell-widths';
import { typedText } from '../../agents/typed-text';
import { redraw, textOf } from './draw';

async function terminalWith(text: string) {
  const terminal = new xterm.Terminal({ cols: 9, rows: 4, allowProposedApi: true });
  registerWidthRules(terminal.unicode);
  terminal.unicode.activeVersion = 'unicode';
  await write(terminal, text);
  return terminal;
}
const write = (terminal: xterm.Terminal, text: string) => new Promise<void>((done) => terminal.write(text, done));

const TEXT = ['a', 'word ', 'a long line of text', '漢字', '😀', 'e\u0301', '\r\n', '\r\n', '\t'];
const CONTROLS = 'm 1m 2m 7m 31m 44m 38;5;200m 48;2;1;2;3m K 2J H 2;3H 4;9H 2;3r r L M ?1049h ?25l ?1h ?2004h ?1002h';
const piece = fc.oneof(fc.constantFrom(...TEXT), fc.constantFrom(...CONTROLS.split(' ').map((code) => `\x1b[${code}`)));
const output = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(''));

test('a redrawn terminal has the same cells and modes, and goes on as the first one does', async () => {
  await fc.assert(
    fc.asyncProperty(output, output, async (before, after) => {
      const original = await terminalWith(before);
      const copy = await terminalWith(redraw(original, true));
      expect([cellsOf(copy), copy.modes]).toEqual([cellsOf(original), original.modes]);
      await Promise.all([write(original, after), write(copy, after)]);
      expect(cellsOf(copy)).toEqual(cellsOf(original));
    }),
    { numRuns: Number(process.env.TEST_RUNS ?? 100) },
  );
});

test('text has its wrapped lines joined, and with styles a placeholder can be told from what was typed', async () => {
  const terminal = await terminalWith('12345678漢 and more  \r\n❯ hi\x1b[2m hint');
  expect(textOf(terminal, 10, false)).toBe('12345678漢 and more\n❯ hi hint');
  expect(typedText(textOf(terminal, 10, true).split('\n')[1])).toBe('hi');
});
