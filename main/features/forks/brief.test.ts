import { expect, test } from 'vitest';
import type { Item } from '../../../shared/features/transcripts/conversation';
import { MAX_TURN_BYTES } from '../../../shared/features/turns/model';
import { briefOf } from './brief';

test('the brief of a long conversation fits one turn, and keeps its first and latest exchanges', () => {
  const items = Array.from({ length: 50 }, (_, turn) => [
    { type: 'prompt', text: `ask ${turn} ${'語'.repeat(turn < 49 ? 9_000 : 1)}`, undone: turn === 48 || undefined },
    { type: 'message', text: `${'語'.repeat(9_000)} said ${turn}`, undone: turn === 48 || undefined },
  ]).flat() as Item[];
  const file = { path: '語'.repeat(50), change: 'edit' as const, movedFrom: null, added: 1, removed: 0, diff: null };
  const brief = briefOf({ label: 'Codex', items, files: Array(500).fill(file), prompt: '語'.repeat(10_000) })!;
  expect(brief.match(/(ask|said) \d+|\d+ exchanges/g)).toEqual([
    'ask 0',
    'said 0',
    '47 exchanges',
    'ask 49',
    'said 49',
  ]);
  expect(Buffer.byteLength(brief)).toBeLessThan(MAX_TURN_BYTES);
});
