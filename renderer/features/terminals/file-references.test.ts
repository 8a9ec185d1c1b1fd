import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileReferencesIn } from './file-references';

test.each([
  ['src/a.ts:12:5: error', [{ path: 'src/a.ts', line: 12, column: 5 }]],
  ['    at run (/app/lib/x.js:3:14)', [{ path: '/app/lib/x.js', line: 3, column: 14 }]],
  ['a.ts(7,2): error TS2339', [{ path: 'a.ts', line: 7, column: 2 }]],
  ['  File "my app/main.py", line 40, in go', [{ path: 'my app/main.py', line: 40 }]],
  ['(app/(shop)/[id]/$tab.tsx:2)', [{ path: 'app/(shop)/[id]/$tab.tsx', line: 2 }]],
  ['Makefile:9: *** stop', [{ path: 'Makefile', line: 9 }]],
  ['See docs/größe.md.', [{ path: 'docs/größe.md', start: 4, end: 17 }]],
  ['C:\\code\\a.cs:4', [{ path: 'C:\\code\\a.cs', line: 4 }]],
  ['D:/code/a.ts:4', [{ path: 'D:/code/a.ts', line: 4 }]],
  ['app\\(shop)\\[id]\\a.tsx', [{ path: 'app\\(shop)\\[id]\\a.tsx' }]],
  ['at 12:30 on http://localhost:3000/a.ts, version 1.2', []],
])('%s', (text, expected) => expect(fileReferencesIn(text)).toMatchObject(expected));

test('a reference is found at its exact place, whatever stands around it', () => {
  const name = fc.stringMatching(/^([a-z漢é_-]{1,6}\/){0,3}[a-z]{1,6}\.[a-z]{1,3}$/u);
  fc.assert(
    fc.property(fc.string(), name, fc.integer({ min: 1, max: 99_999 }), fc.string(), (before, path, line, after) => {
      fc.pre(!before.includes('File "'));
      const text = `${before} ${path}:${line} ${after}`;
      const found = fileReferencesIn(text).find(({ start }) => start === before.length + 1);
      expect(found).toMatchObject({ path, line });
      expect(text.slice(found!.start, found!.end)).toBe(`${path}:${line}`);
    }),
  );
});
