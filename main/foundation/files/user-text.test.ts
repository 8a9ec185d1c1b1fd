import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeUserText, parseUserJson } from './user-text';

const read = (bytes: Buffer) => parseUserJson(decodeUserText(bytes, 'a.json'), 'a.json');

test('any JSON gives the same value with a byte-order mark, CRLF, comments and a trailing comma', () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      const saved = `\ufeff// Mine\r\n[\r\n${json} /* the only one */,\r\n]\r\n`;
      expect(JSON.stringify(read(Buffer.from(saved)))).toBe(JSON.stringify([JSON.parse(json)]));
    }),
  );
});

test.each([
  ['\ufeff{"a": 1}', 'utf16le', 'a.json is not valid UTF-8'],
  ['{"a": 1}', 'utf16le', 'as UTF-16 does'],
  ['{"a": "José"}', 'latin1', 'save it as UTF-8'],
  ['{\r\n"a": “b”}', 'utf8', 'line 2, column 6: quotes must be straight'],
  ["{'a': 1}", 'utf8', 'line 1, column 2: quotes must be straight'],
  ['{\n\n\u00a0"a": 1}', 'utf8', 'line 3, column 1: there is a non-breaking space'],
  ['{"a": "C:\\Users"}', 'utf8', 'a backslash must be written twice'],
  ['{"a": 1\n"b": 2}', 'utf8', 'line 2, column 1: comma expected'],
  ['{"a":', 'utf8', 'column 6: value expected'],
  ['```json\n{}\n```', 'utf8', 'line 1, column 1: there is a Markdown code fence'],
  ['', 'utf8', 'it is empty'],
] as const)('%j in %s is refused with its cause', (text, encoding, cause) => {
  expect(() => read(Buffer.from(text, encoding))).toThrow(cause);
});

test('strict JSON has no comments, which writing it back would lose', () => {
  expect(() => parseUserJson('{} // Mine', 'It', { strict: true })).toThrow('invalid comment token');
});

test('a refusal never repeats a value, and survives any depth', () => {
  expect(() => parseUserJson('{"key": "secret', 'It')).toThrow(/column 9: unexpected end of string\.$/);
  expect(() => parseUserJson('['.repeat(60_000), 'It')).toThrow('nested too deeply');
});
