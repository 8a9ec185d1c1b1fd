import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesOf } from '../../../shared/lib/hunks';
import { changedWords, rowsOf, sideBySide, type DiffLine } from './diff-rows';

const line = fc.constantFrom('a', 'b', '', '+c', '-d', '@@ -1 +1 @@', '\\ e');
const edits = fc.array(fc.tuple(line, fc.constantFrom(...Array(9).fill('keep'), 'add', 'drop')), {
  minLength: 1,
  maxLength: 60,
  size: 'max',
});

function diffOf(script: [string, string][]) {
  const [before, after] = ['add', 'drop'].map((not) => [
    'top',
    ...script.flatMap(([text, edit]) => (edit === not ? [] : text)),
  ]);
  const [from, to] = [before, after].map((lines) => lines.map((each) => `${each}\n`).join(''));
  const diff = structuredPatch('', '', from, to, '', '', { context: 3 }).hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return { before, after, diff, lines: linesOf(to) };
}

test('every line of a diff gets the number that it has in its file, whatever context is shown', () => {
  fc.assert(
    fc.property(edits, fc.array(fc.nat(9), { minLength: 9 }), (script, counts) => {
      const { before, after, diff, lines } = diffOf(script);
      for (const row of rowsOf(diff, { counts: { ...counts }, lines }).filter((each) => each.kind !== 'gap')) {
        if (row.kind !== 'added') expect(before[row.baseLine - 1]).toBe(row.text);
        expect((row.kind === 'removed' ? before : after)[row.line - 1]).toBe(row.text);
      }
    }),
  );
});

test('with all context shown, the two sides of a split diff are the two files', () => {
  fc.assert(
    fc.property(edits, (script) => {
      const { before, after, diff, lines } = diffOf(script);
      fc.pre(diff.length > 0);
      const rows = sideBySide(rowsOf(diff, { counts: { ...Array(20).fill(100) }, lines }));
      const pairs = rows.filter((row) => row.kind === 'pair');
      expect(pairs.flatMap(({ left }) => left?.text ?? [])).toEqual(before);
      expect(pairs.flatMap(({ right }) => right?.text ?? [])).toEqual(after);
    }),
  );
});

test('only the words that differ are marked, and none between unlike lines', () => {
  const diff = ['@@ -1,2 +1,2 @@', '-const total = a - b;', '-// old', '+const total = a + b;', '+return 7;'];
  const marks = (rowsOf(diff).slice(1) as DiffLine[]).map((row) =>
    changedWords(row)?.flatMap(({ text, isChanged }) => (isChanged ? text : [])),
  );
  expect(marks).toEqual([['-'], undefined, ['+'], undefined]);
});
