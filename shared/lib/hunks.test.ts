import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyHunks, followLine, hunksIn, linesOf } from './hunks';

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n', 'd'), { maxLength: 30 })
  .map((lines) => lines.join(''));

/** With git's headers, in which an empty range names the line before it. */
const hunksBetween = (before: string, after: string, context: number) =>
  hunksIn(
    structuredPatch('', '', before, after, '', '', { context }).hunks.map(
      ({ oldStart, oldLines, newStart, newLines }) =>
        `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
    ),
  );

test('all hunks give the new text, and none the old', () => {
  fc.assert(
    fc.property(text, text, fc.nat(3), (before, after, context) => {
      expect(applyHunks(before, after, hunksBetween(before, after, context))).toBe(after);
      expect(applyHunks(before, after, [])).toBe(before);
    }),
  );
});

test('a line that no hunk replaced is found again', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const hunks = hunksBetween(before, after, 0);
      const followed = linesOf(before).map((line, index) => ({ line, ...followLine(index, hunks) }));
      for (const { line, index } of followed.filter(({ isChanged }) => !isChanged))
        expect(linesOf(after)[index]).toBe(line);
      expect(followed.filter(({ isChanged }) => isChanged)).toHaveLength(
        hunks.reduce((sum, hunk) => sum + hunk.before.count, 0),
      );
    }),
  );
});
