import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wholeCharacters } from './log';

test('any stretch of a text’s bytes gives the characters that lie wholly within it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(40), fc.nat(40), (text, start, length) => {
      let offset = 0;
      const within = [...text].filter((character) => {
        const from = offset;
        offset += Buffer.byteLength(character);
        return from >= start && offset <= start + length;
      });
      expect(wholeCharacters(Buffer.from(text).subarray(start, start + length))).toBe(within.join(''));
    }),
  );
});
