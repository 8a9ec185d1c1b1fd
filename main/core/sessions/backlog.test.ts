import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Backlog } from './backlog';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function onFullDisk() {
  const backlog = new Backlog();
  const disk = { isFull: true, written: [] as string[] };
  const record = (text: string) =>
    backlog.record(() => {
      if (disk.isFull) throw Object.assign(new Error('full'), { code: 'SQLITE_FULL' });
      disk.written.push(text);
    });
  record('first');
  record('second');
  vi.advanceTimersByTime(60_000);
  disk.isFull = false;
  return { disk, record };
}

test('refused writes are made once and in order when there is room, however long that takes', () => {
  const { disk } = onFullDisk();
  vi.runAllTimers();
  expect(disk.written).toEqual(['first', 'second']);
});

test('a new write brings the refused ones along at once, so that nothing acts on an old state', () => {
  const { disk, record } = onFullDisk();
  record('third');
  expect(disk.written).toEqual(['first', 'second', 'third']);
});

test('any other failure reaches the caller', () => {
  expect(() => new Backlog().record(() => JSON.parse('{'))).toThrow(SyntaxError);
});
