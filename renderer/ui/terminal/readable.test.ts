import { expect, test } from 'vitest';
import { readable } from './readable';

test('a colour that can be read stays, and one that cannot moves away from its background', () => {
  expect(readable('#1b1c20', '#ffffff', false)).toBe('#1b1c20');
  // #767676 is the lightest grey that can be read on white.
  expect(readable('rgb(168,168,168)', '#ffffff', false)).toMatch(/^#(6[a-f]|7[0-6])\1\1$/);
  expect(readable('#222222', '#000000', false)).toMatch(/^#(7[5-9a-f]|8.)\1\1$/);
});
