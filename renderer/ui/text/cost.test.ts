import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffParts, isCheapMarkdown, textParts } from './cost';

const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 80, size: 'max' });

test('the parts of a text join up to it, and each is whole characters within the limits', () => {
  fc.assert(
    fc.property(textOf('a', '\n', '😀'), (text) => {
      const parts = textParts(text, 10, 3);
      expect(parts.join('')).toBe(text);
      for (const part of parts) {
        expect(part.length).toBeLessThanOrEqual(10);
        expect(part.replace(/\n$/, '').split('\n').length).toBeLessThanOrEqual(3);
        expect(part).not.toMatch(/\p{Surrogate}/u);
      }
    }),
  );
});

test('the parts of a diff keep every character under its sign, within the limits', () => {
  const line = fc.tuple(fc.constantFrom('+', '-', ' '), textOf('a', 'b', '😀')).map((each) => each.join(''));
  const signed = (lines: string[]) => lines.flatMap((each) => [...each.slice(1)].map((unit) => each[0] + unit));
  fc.assert(
    fc.property(fc.array(line), (diff) => {
      const parts = diffParts(diff, 30, 3);
      expect(signed(parts.flat())).toEqual(signed(diff));
      for (const part of parts) expect(part.length <= 3 && part.join('').length <= 30).toBe(true);
    }),
  );
});

test.each([
  ['nested quotes', '> '.repeat(200)],
  ['nested lists', `${'1. '.repeat(200)}a`],
  ['nested emphasis', `${'*a '.repeat(1_500)}b${' a*'.repeat(1_500)}`],
  ['open comments before a long paragraph', '<!-- '.repeat(500) + 'word '.repeat(8_000)],
  ['a wide table', `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'a\n'.repeat(500)}`],
  ['a long address', 'www.a_'.repeat(500)],
  ['many lines', 'a\n=\n'.repeat(2_000)],
])('%s are too costly as Markdown', (_name, text) => {
  expect(isCheapMarkdown(text)).toBe(false);
});

test.each(['internals/architecture', 'reference/rules', 'reference/hosts'])(
  'a long document such as %s.md is cheap',
  (name) => {
    expect(isCheapMarkdown(readFileSync(`docs/${name}.md`, 'utf8'))).toBe(true);
  },
);
