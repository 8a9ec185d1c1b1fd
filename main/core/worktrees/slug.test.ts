import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slugOf } from './slug';

test.each([
  ['Please fix the login redirect on Safari, and add a test', 'fix-login-redirect-safari-add'],
  ['Don’t cache the café menu', 'dont-cache-cafe-menu'],
  ['internationalisation localisation accessibility audit', 'internationalisation-localisation'],
  ['can you', 'can-you'],
  ['修复登录', 'work'],
])('%s names its branch %s', (text, slug) => expect(slugOf(text)).toBe(slug));

test('any text gives a short slug of letters, digits and inner dashes', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary-ascii', maxLength: 200 }), (text) => {
      expect(slugOf(text)).toMatch(/^(?=.{1,40}$)[a-z0-9]+(-[a-z0-9]+)*$/);
    }),
  );
});
