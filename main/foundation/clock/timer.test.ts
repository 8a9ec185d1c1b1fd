import { afterEach, expect, test, vi } from 'vitest';
import { Timer } from './timer';

const HOUR = 3_600_000;
afterEach(() => vi.useRealTimers());

function started(delayMs: number) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  const work = vi.fn();
  new Timer('test', work).start(delayMs);
  return work;
}

test('what fell due while the machine slept is done soon after it wakes', async () => {
  const work = started(HOUR);
  await vi.advanceTimersByTimeAsync(HOUR / 2);
  expect(work).not.toHaveBeenCalled();
  vi.setSystemTime(Date.now() + 8 * HOUR);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(work).toHaveBeenCalledOnce();
});

test('a clock that is set back puts nothing off', async () => {
  const work = started(HOUR);
  vi.setSystemTime(Date.now() - 8 * HOUR);
  await vi.advanceTimersByTimeAsync(HOUR);
  expect(work).toHaveBeenCalledOnce();
});
