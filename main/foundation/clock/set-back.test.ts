import { expect, test } from 'vitest';
import { setBackSince } from './set-back';

const HOUR = 3_600_000;

test.each([
  ['an hour passed by both clocks', HOUR, 6 * HOUR, 0],
  ['the clock was set forward', 9 * HOUR, 6 * HOUR, 0],
  ['the clock was set back', -2 * HOUR, 6 * HOUR, 3 * HOUR],
  ['the machine was restarted', 3 * HOUR, HOUR, 0],
  ['the machine has been up again for longer than the clock says has passed', HOUR / 2, HOUR, Infinity],
])('the set-back when %s', (_what, passed, uptime, setBack) => {
  expect(setBackSince(100 * HOUR, 5 * HOUR, 100 * HOUR + passed, uptime)).toBe(setBack);
});
