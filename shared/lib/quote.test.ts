import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoted } from './quote';

const piece = fc.constantFrom('a', ' ', '\n', '\r', '\u2028', '\x1b', '\u202e', '@', '@.env', '\\', '>', '😀', '。');

test('no text leaves its quote, passes its limit, presses a key or names a file to attach', () => {
  const text = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, fc.integer({ min: 5, max: 60 }), fc.constantFrom('start', 'end'), (given, limit, keep) => {
      const quote = quoted(given, limit, keep).replace(
        /^\(The start is left out\.\)\n|\n\(The rest is left out\.\)$/,
        '',
      );
      expect(quote.split('\n').filter((line) => !line.startsWith('>'))).toEqual([]);
      expect(quote.length).toBeLessThanOrEqual(limit + 2);
      expect(quote).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}\p{Surrogate}\u2028]|(?<![\w\\])@\S/u);
    }),
    { numRuns: 2_000 },
  );
});
