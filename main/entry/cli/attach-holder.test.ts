import { expect, test } from 'vitest';
import { keyReader } from './attach-holder';

test.each([
  [['ls\r', '\x1b[A'], 'ls\r\x1b[A', false],
  [['a\x02', 'db'], 'a', true],
  [['\x1b[98;5u', 'd'], '', true],
  [['\x02\x02d', '\x02x'], '\x02d\x02x', false],
  [['a\x1b[?1;2c\x1b[0n\x1b[3;7R\x1b]11;rgb:0/0/0\x07b'], 'ab', false],
])('%j gives the program %j', (chunks, keys, leaves) => {
  const results = chunks.map(keyReader());
  expect([results.map((each) => each.keys).join(''), results.some((each) => each.leaves)]).toEqual([keys, leaves]);
});
