import { execFileSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PANE_FILTER } from '../../main/terminals/notifications/pane-filter';
import { SpoolReader } from '../../main/terminals/notifications/spool-reader';
import { KEPT_FILES } from '../../main/terminals/notifications/spool-writer';

/** From a file, each of the filter's reads is exactly this long. */
const READ_BYTES = 65_536;

async function filter(output: string) {
  const folder = mkdtempSync(join(tmpdir(), 'wh-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'output'), output);
  const input = openSync(join(folder, 'output'), 'r');
  execFileSync('perl', ['-e', PANE_FILTER, '--', folder, 'pane'], { stdio: [input] });
  closeSync(input);
  const files = readdirSync(folder).length - 1;
  const texts: string[] = [];
  await new SpoolReader(folder).drain((_terminal, text) => texts.push(text));
  return { files, texts };
}

test('the filter finds a sequence once wherever a read cuts it, and passes no progress on', async () => {
  const sequences = '\x1b]9;4;1;5\x07\x1b]777;notify;a;b\x1b\\\x1b]9;4;0\x07';
  for (let cut = 0; cut <= sequences.length; cut++)
    expect(await filter('x'.repeat(READ_BYTES - cut) + sequences)).toEqual({ files: 1, texts: ['a: b'] });
});

test('with nobody to take them, it keeps only its latest files', async () => {
  const reads = Array.from({ length: KEPT_FILES + 5 }, (_, at) => `\x1b]9;step ${at}\x07`.padEnd(READ_BYTES));
  expect(await filter(reads.join(''))).toEqual({ files: KEPT_FILES, texts: [`step ${KEPT_FILES + 4}`] });
});
