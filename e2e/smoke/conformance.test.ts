// What every back end of a terminal must do, on every system. So its programs are Node's, and no shell's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit, withoutTmux, type TestCockpit } from '../support/cockpit';
import { IS_WINDOWS, readIfThere } from '../support/sandbox';

/** Starts a shell session that runs `source`, which has `print` and `printNumbers`. */
function startProgram(cockpit: TestCockpit, source: string) {
  const helpers = String.raw`
    const print = (text) => process.stdout.write(text);
    const printNumbers = (from, count) => print(Array.from({ length: count }, (_, at) => from + at + '\n').join(''));`;
  writeFileSync(join(cockpit.project, 'program.cjs'), helpers + source);
  return cockpit.start('shell', 'node program.cjs');
}

const numbers = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_each, index) => String(from + index));
const onlyNumbers = (lines: string[]) => lines.filter((line) => /^\d+$/.test(line));

describe.each([...(IS_WINDOWS ? [] : [['tmux', undefined] as const]), ['a holder', withoutTmux] as const])(
  'on %s',
  (_backend, prepare) => {
    test('a view that opens during output shows every line once, history included', async () => {
      const cockpit = await testCockpit(prepare);
      const session = await startProgram(
        cockpit,
        'for (let n = 0; n < 60; n++) setTimeout(printNumbers, 20 * n, 50 * n + 1, 50)',
      );
      await cockpit.untilShown(session, /^\d{3,}$/m);
      const { lines } = await cockpit.view(session);
      await expect.poll(() => onlyNumbers(lines())).toEqual(numbers(1, 3000));
    });

    test('after a flood the scrollback is whole', async () => {
      const cockpit = await testCockpit(prepare);
      const session = await startProgram(
        cockpit,
        `process.stdin.once('data', () => printNumbers(1, 1e6)); console.log('ready')`,
      );
      await cockpit.untilShown(session, /^ready/m);
      const { view, lines } = await cockpit.view(session);
      await cockpit.call('terminal.write', { view, keys: '\r' });
      await expect.poll(() => onlyNumbers(lines()).slice(-9000)).toEqual(numbers(991_001, 1_000_000));
    });

    test('a full-screen program comes back with its modes and cursor, over the normal screen', async () => {
      const cockpit = await testCockpit(prepare);
      const draw = String.raw`print('beneath\n\x1b[?1049h\x1b[?1h\x1b[?1002h\x1b[3;5H\x1b[31m漢字 on top\x1b[m')`;
      const session = await startProgram(
        cockpit,
        String.raw`${draw}; process.stdin.on('data', () => print('\x1b[?1049l'))`,
      );
      await cockpit.untilShown(session, 'on top');
      const { view, terminal, lines } = await cockpit.view(session, { cols: 120, rows: 32 });
      await expect.poll(() => lines()[2]).toBe('    漢字 on top');
      expect(terminal.modes).toMatchObject({ applicationCursorKeysMode: true, mouseTrackingMode: 'drag' });
      expect(terminal.buffer.active).toMatchObject({ type: 'alternate', cursorX: 15, cursorY: 2 });
      expect(terminal.buffer.active.getLine(2)!.getCell(4)!.getFgColor()).toBe(1);
      await cockpit.call('terminal.write', { view, keys: '\r' });
      await expect.poll(lines).toContain('beneath');
    });

    // Windows turns what is typed into key events.
    test.skipIf(IS_WINDOWS)('keys arrive byte for byte, and a paste arrives whole in its brackets', async () => {
      const cockpit = await testCockpit(prepare);
      const session = await startProgram(
        cockpit,
        String.raw`process.stdin.setRawMode(true).pipe(require('fs').createWriteStream('got')); print('\x1b[?2004hready')`,
      );
      await cockpit.untilShown(session, /^ready/m);
      const { view } = await cockpit.view(session);
      const keys = `Enter;\x00\x03\x1b[13;2u 한글 ${'x'.repeat(1200)};`;
      await cockpit.call('terminal.write', { view, keys });
      await cockpit.call('terminal.paste', { view, text: `${'line\r\n'.repeat(200)}\x1b[201~end` });
      await expect
        .poll(() => readIfThere(cockpit.project, 'got'))
        .toBe(`${keys}\x1b[200~${'line\r'.repeat(200)}[201~end\x1b[201~`);
    });

    test('the program sees the size of its view', async () => {
      const cockpit = await testCockpit(prepare);
      const session = await startProgram(
        cockpit,
        'process.stdin.setRawMode(true).resume(); setInterval(() => console.log(process.stdout.rows + " " + process.stdout.columns), 200)',
      );
      const { view, terminal, lines } = await cockpit.view(session);
      await cockpit.call('terminal.resize', { view, size: { cols: 101, rows: 17 } });
      await expect.poll(() => [terminal.cols, terminal.rows]).toEqual([101, 17]);
      await expect.poll(lines).toContain('17 101');
    });
  },
);
