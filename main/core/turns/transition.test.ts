import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGE_LIMIT_MS, deadlineOf, QUIET_LIMIT_MS, RECEIPT_MS, transition, type TurnEvent } from './transition';
import type { TurnRow } from './turn-row';

const QUEUED: TurnRow = {
  ...{ id: 't', sessionId: 's', origin: 'cockpit', text: 'hi', state: 'queued', createdAt: 0 },
  ...{ reason: null, nativeId: null, nativeKey: null, approvalId: null, result: null, callbackUrl: null },
  ...{ cancelRequestedAt: null, sentAt: null, quietSince: null, stallCause: null, endedAt: null },
};

const recorded = fc.constantFrom('working', 'working', 'completed', 'failed', 'interrupted').map((status) => ({
  kind: 'recorded',
  turn: { key: 'k', status, result: { message: null, tokens: null }, updatedAt: 0 },
}));
const event = fc.oneof(recorded, {
  weight: 6,
  arbitrary: fc.constantFrom(
    { kind: 'held', reason: 'Busy' },
    { kind: 'dispatched', nativeId: 'n' },
    { kind: 'written' },
    { kind: 'write-failed', reason: 'Gone' },
    { kind: 'attention', reason: 'Asks', approvalId: 'a' },
    { kind: 'attention', reason: null, approvalId: null },
    { kind: 'clock' },
    { kind: 'renewed' },
    { kind: 'session-ended' },
  ),
}) as fc.Arbitrary<TurnEvent>;
const pause = fc.constantFrom(0, 0, RECEIPT_MS, QUIET_LIMIT_MS, AGE_LIMIT_MS);

test('a turn is sent once, completes only on record, is never ended by the clock, and stays ended', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(event, pause), { size: 'medium' }), (steps) => {
      let [row, now] = [QUEUED, 1];
      for (const [each, waited] of steps) {
        const next = { ...row, ...transition(row, each, (now += waited)) };
        if (row.endedAt !== null) expect(next).toEqual(row);
        expect(next.stallCause !== null).toBe(next.state === 'stalled');
        if (row.state !== 'queued') expect([next.state === 'queued', next.sentAt]).toEqual([false, row.sentAt]);
        if (next.state === 'completed' && row.state !== 'completed')
          expect(each).toMatchObject({ turn: { status: 'completed' } });
        if (each.kind === 'clock') {
          expect(next.endedAt).toBe(row.endedAt);
          // Or the timer would fire without end.
          expect(deadlineOf(next) ?? Infinity).toBeGreaterThan(now);
        }
        row = next;
      }
    }),
    { numRuns: 2000 },
  );
});

test('a clock that is set back does not lengthen the wait for a receipt', () => {
  const sent: TurnRow = { ...QUEUED, state: 'sent', sentAt: AGE_LIMIT_MS, quietSince: AGE_LIMIT_MS };
  expect(deadlineOf({ ...sent, ...transition(sent, { kind: 'clock' }, 5) })).toBe(5 + RECEIPT_MS);
});
