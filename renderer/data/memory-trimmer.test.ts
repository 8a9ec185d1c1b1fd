import { expect, test } from 'vitest';
import { MemoryTrimmer } from './memory-trimmer';

test('memory is trimmed only after many messages, two minutes apart, and not just after a key', () => {
  let now = 0;
  const trimmedAt = [];
  const trimmer = new MemoryTrimmer(
    () => trimmedAt.push(now / 1_000),
    () => now,
  );
  function receive(second, messages) {
    now = second * 1_000;
    for (let n = 0; n < messages; n++) trimmer.noteMessage();
  }
  receive(119, 5_000);
  receive(120, 1);
  receive(500, 999);
  trimmer.noteInput();
  receive(500.5, 1);
  receive(501, 1);
  receive(600, 5_000);
  expect(trimmedAt).toEqual([120, 501]);
});
