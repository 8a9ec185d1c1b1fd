import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { linesBefore, linesFrom, type LinePage } from './line-pages';

const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀', ' '), maxLength: 40 });

test('pages of any size give every whole line once, forwards and backwards', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pages-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'lines');
  await fc.assert(
    fc.asyncProperty(fc.array(line), line, fc.integer({ min: 1, max: 100 }), async (lines, unfinished, bytes) => {
      writeFileSync(path, [...lines, unfinished].join('\n'));
      const [forwards, backwards] = [[], []] as LinePage['lines'][];
      for (let page = await linesFrom(path, 0, bytes); page.lines.length > 0;) {
        forwards.push(...page.lines);
        page = await linesFrom(path, page.end, bytes);
      }
      for (let limit = Infinity; limit > 0;) {
        const page = await linesBefore(path, limit, bytes);
        backwards.unshift(...page.lines);
        limit = page.start;
      }
      const bytesBefore = (index: number) => Buffer.byteLength(lines.slice(0, index).join('')) + index;
      const expected = lines.map((text, index) => ({ text, offset: bytesBefore(index) }));
      expect([forwards, backwards]).toEqual([expected, expected]);
    }),
  );
});
