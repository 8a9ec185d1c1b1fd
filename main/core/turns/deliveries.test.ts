import { expect, test } from 'vitest';
import { dueIn } from './deliveries';

test('a retry waits its time, and no longer when the clock is set back', () => {
  const failedTwice = { attempts: 2, nextAttemptAt: 105_000 };
  expect([100_000, 104_000, 40_000].map((now) => dueIn(failedTwice, now))).toEqual([5_000, 1_000, 0]);
  expect(dueIn({ attempts: 0, nextAttemptAt: 100_000 }, 40_000)).toBe(0);
});
