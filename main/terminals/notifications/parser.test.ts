import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_NOTIFICATION_LENGTH, NotificationParser } from './parser';

const osc = (data: string | Buffer) => Buffer.concat([Buffer.from('\x1b]'), Buffer.from(data), Buffer.from('\x07')]);
const read = (...all: string[]) => new NotificationParser().read(Buffer.concat(all.map(osc)));

test.each([
  [['9;Build done; 3 warnings'], ['Build done; 3 warnings']],
  [
    ['9;4 tests failed', '9;404;gone'],
    ['4 tests failed', '404;gone'],
  ],
  [['9;4;1;50', '9;4', '9;9;/home/me', '9;12', '9;', '0;title', '777;precmd'], []],
  [
    ['777;notify;Tests;a;b', '777;notify;;Only a body'],
    ['Tests: a;b', 'Only a body'],
  ],
  [['99;;Hello'], ['Hello']],
  [
    ['99;i=1:d=0;Title', '99;i=2;Other', '99;i=1:d=0:p=body;Body', '99;i=1:p=icon;xyz'],
    ['Other', 'Title: Body'],
  ],
  [['99;i=1:p=?;', '99;i=1:p=close;', '99;i=1:p=alive;1,2', '99;i=1:d=0;Never finished'], []],
  [
    ['9;a\r\nb\u202ec', '99;e=1;G1sySg=='],
    ['a b⟨U+202E⟩c', '⟨U+001B⟩[2J'],
  ],
])('%j gives %j', (sequences, texts) => expect(read(...sequences)).toEqual(texts));

function cut(bytes: Buffer, cuts: number[]) {
  const edges = [0, ...cuts.map((at) => at % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}

test('OSC 99 gives the same text however it is chunked and encoded', () => {
  const word = fc.string({ unit: fc.constantFrom(...'aZ9;:=é漢🙂'), minLength: 1, maxLength: 60 });
  const encoding = fc.constantFrom('plain', 'each chunk', 'whole');
  const part = fc.record({ text: word, cuts: fc.array(fc.nat(), { maxLength: 6 }), encoding });
  fc.assert(
    fc.property(part, part, (title, body) => {
      const base64 = (bytes: Buffer) => Buffer.from(bytes.toString('base64'));
      const chunks = Object.entries({ title, body }).flatMap(([type, { text, cuts, encoding }]) =>
        cut(encoding === 'whole' ? base64(Buffer.from(text)) : Buffer.from(text), cuts).map((chunk) => {
          const metadata = Buffer.from(`99;i=a:d=0:p=${type}:e=${Number(encoding !== 'plain')};`);
          return osc(Buffer.concat([metadata, encoding === 'each chunk' ? base64(chunk) : chunk]));
        }),
      );
      const parser = new NotificationParser();
      expect(chunks.flatMap((chunk) => parser.read(chunk))).toEqual([]);
      expect(parser.read(osc('99;i=a;'))).toEqual([`${title.text}: ${body.text}`]);
      expect(parser.isWaiting).toBe(false);
    }),
  );
});

test('any bytes give only short lines with no control character', () => {
  const start = fc.constantFrom('9;', '99;', '99;e=1;', '99;d=0;', '99;p=body:d=0:e=1;', '777;notify;');
  const sequence = fc.tuple(start, fc.uint8Array({ maxLength: 3_000, size: 'max' }), fc.boolean());
  fc.assert(
    fc.property(fc.array(sequence), (all) => {
      const stream = all.map(([opening, bytes, isEncoded]) => {
        const payload = Buffer.from(bytes.filter((byte) => byte !== 0x1b && byte !== 7));
        return osc(
          Buffer.concat([Buffer.from(opening), isEncoded ? Buffer.from(payload.toString('base64')) : payload]),
        );
      });
      for (const text of new NotificationParser().read(Buffer.concat(stream))) {
        expect(text).toMatch(/^[^\p{Cc}\p{Bidi_Control}]+$/u);
        expect([...text].length).toBeLessThanOrEqual(MAX_NOTIFICATION_LENGTH);
      }
    }),
  );
});
