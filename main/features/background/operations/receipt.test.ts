import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../../foundation/crypto/canonical';
import { receiptIn, valueAt, withValueAt } from './receipt';

const paths = fc
  .array(fc.constantFrom('a', 'b', 'constructor'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('.'));

test('a receipt counts only with the operation’s own id and the very value that was asked for', () => {
  fc.assert(
    fc.property(
      paths,
      paths,
      fc.jsonValue(),
      fc.jsonValue(),
      fc.constantFrom('mine', 'other', undefined),
      (field, source, asked, given, key) => {
        const input = withValueAt({}, source, asked);
        expect(valueAt(input, source)).toBe(asked);
        const adapter = { key: { input: 'key', receipt: 'key' }, receipt: 'found', matches: { [field]: source } };
        const counts = (value: unknown) =>
          typeof receiptIn({ found: withValueAt({ key }, field, value) }, adapter, 'mine', input) !== 'string';
        expect(counts(structuredClone(asked))).toBe(key === 'mine');
        if (canonicalJson(asked) !== canonicalJson(given)) expect(counts(given)).toBe(false);
        expect(counts(undefined)).toBe(false);
      },
    ),
  );
});

test('canonical JSON does not depend on the order of keys', () => {
  expect(canonicalJson({ b: [{ d: 1, c: null }], a: 'é', 10: true, 9: false })).toBe(
    '{"10":true,"9":false,"a":"é","b":[{"c":null,"d":1}]}',
  );
});
