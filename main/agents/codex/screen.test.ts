import { expect, test } from 'vitest';
import { composer, parseTitle, threadsFitting } from './screen';

const threads = [
  { id: '01a2ade7-8c83-7981-82f5-763b5010e9cc', name: 'Fix a | b' },
  { id: '01a2ade7-c016-74a0-af46-224661fb9de9', name: 'A name that is much too long to show' },
  { id: '01a2ade7-ffff-74a0-af46-224661fb9de9', name: null },
];

test.each([
  ['[ ! ] Action Required | 01a2ade7-8c83-7981-82f5-763b5...', [0]],
  ['⠹ Fix a | b | project', [0]],
  ['A name that is much too... | project', [1]],
  ['project', [2]],
  ['01a2ade7-0000-7981-82f5-763b5...', []],
  ['', [0, 1, 2]],
])('the title "%s" fits the threads %j', (title, expected) => {
  expect(threadsFitting(threads, parseTitle(title))).toEqual(expected.map((index) => threads[index]));
});

test.each([
  ['› an earlier prompt\n───\n\x1b[1m›\x1b[0m \x1b[2mAsk anything\n───\n  footer', 'empty'],
  ['\x1b[48;2;9;9;9m› half a thought\n\n  footer', 'draft'],
  ['›\n  on the second line', 'draft'],
  ['› an earlier prompt\n› 1. Yes, proceed (y)\n  2. No', 'absent'],
])('the composer of %j is %s', (screen, expected) => {
  expect(composer(screen)).toBe(expected);
});
