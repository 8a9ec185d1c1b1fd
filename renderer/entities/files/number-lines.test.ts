import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberLines } from './number-lines';

const lines = fc.array(fc.constantFrom('a', 'b', '', '+c', '-d', '@@ -1 +1 @@', '\\ e'), { maxLength: 40 });

test('every line of a diff gets the number that it has in its file', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { hunks } = structuredPatch('', '', before.join('\n'), after.join('\n'), '', '', { context: 1 });
      const diff = hunks.flatMap((hunk) => [
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
        ...hunk.lines,
      ]);
      for (const { kind, line, text } of numberLines(diff).filter((each) => each.kind !== 'gap'))
        expect((kind === 'removed' ? before : after)[line - 1]).toBe(text);
    }),
  );
});
