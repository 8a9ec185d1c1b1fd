import xterm from '@xterm/headless';
import { expect, test } from 'vitest';
import { readLines, textOf } from './rows';

async function bufferWith(output: string) {
  const terminal = new xterm.Terminal({ cols: 10, rows: 6, allowProposedApi: true });
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  return terminal.buffer.active as never;
}

test('rows that the terminal wrapped are one line again, with the spaces at the break', async () => {
  const buffer = await bufferWith('one two   three\r\n\r\n日本  ');
  expect(readLines(buffer, 100, true).map(textOf)).toEqual(['one two   three', '', '日本']);
  expect(readLines(buffer, 100, false).map(textOf)).toEqual(['one two', 'three', '', '日本']);
  expect(readLines(buffer, 5, true).map(textOf)).toEqual(['three', '', '日本']);
});

test('colours are kept, and concealed text is not shown', async () => {
  expect(readLines(await bufferWith('\x1b[31ma\x1b[0;1;48;2;0;1;2mb\x1b[0;8mc\x1b[0md'), 100, true)).toMatchObject([
    [
      { text: 'a', foreground: 1, bold: false },
      { text: 'b', background: '#000102', bold: true },
      { text: ' d', foreground: null },
    ],
  ]);
});
