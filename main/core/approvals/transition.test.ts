import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeOutcome } from '../../../shared/features/approvals/outcome';
import { transition, type ApprovalEvent, type ApprovalStatus } from './transition';

const decision = fc.constantFrom('allow' as const, 'deny' as const);
const event: fc.Arbitrary<ApprovalEvent> = fc.oneof(
  fc
    .record({ decision: fc.option(decision), via: fc.constantFrom('channel' as const, 'terminal' as const, null) })
    .map((verdict) => ({ kind: 'verdict' as const, verdict })),
  fc.constant({ kind: 'abandoned' as const, why: 'asker-left' as const }),
  fc.constant({ kind: 'no-confirmation' as const }),
);
const start: fc.Arbitrary<ApprovalStatus> = fc.oneof(
  fc.constant({ state: 'pending' as const, decision: null, dispatched: false }),
  fc.record({ state: fc.constant('decided' as const), decision, dispatched: fc.boolean() }),
);

test('a request is delivered only when a sent decision and the agent’s records agree, and then stays so', () => {
  fc.assert(
    fc.property(start, fc.array(event), (status, events) => {
      for (const each of events) {
        const next = transition(status, each);
        if (!next) continue;
        expect(status.state).not.toBe('delivered');
        if (next.state === 'delivered') {
          expect(status.dispatched).toBe(true);
          expect(each).toMatchObject({
            verdict: { decision: status.decision, via: expect.not.stringMatching('terminal') },
          });
        }
        // What may have arrived is never written off, and silence closes nothing that still waits.
        if (next.state === 'withdrawn') expect(status.dispatched).toBe(false);
        if (status.state === 'pending') expect(each.kind).not.toBe('no-confirmation');
        status = { ...status, state: next.state };
      }
    }),
    { numRuns: 1000 },
  );
});

test('a Deny that loses the race to the terminal says so', () => {
  const next = transition(
    { state: 'decided', decision: 'deny', dispatched: true },
    { kind: 'verdict', verdict: { decision: 'allow', via: null } },
  );
  expect(next).toEqual({ state: 'answered_elsewhere', outcome: 'allow-in-terminal' });
  expect(describeOutcome(next!.outcome, 'deny')).toBe('Allowed in the terminal before your Deny arrived');
});

test('the mod’s answer is not called delivered when a hook had to answer the call after all', () => {
  const sent = { state: 'decided', decision: 'allow', dispatched: true, request: { channel: 'mod' } } as const;
  const outcomeAfter = (via: 'channel' | null) =>
    transition(sent, { kind: 'verdict', verdict: { decision: 'allow', via } })?.outcome;
  expect([outcomeAfter(null), outcomeAfter('channel')]).toEqual(['delivered', 'allow-by-hook']);
});
