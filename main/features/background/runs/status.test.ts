import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRunning, Session } from '../../../../shared/features/sessions/model';
import { TurnState } from '../../../../shared/features/turns/model';
import { isOver, statusOf } from './status';

const ENDED = ['completed', 'failed', 'cancelled', 'interrupted', 'closed'];

test('only a completed turn is success, and a run is under way just while its turn and its agent both are', () => {
  const turns = fc.record({
    state: fc.constantFrom(...TurnState.options),
    reason: fc.option(fc.string()),
    sentAt: fc.option(fc.nat()),
  });
  const sessions = fc.record({
    process: fc.constantFrom(...Session.shape.process.options),
    activity: fc.constantFrom(...Session.shape.activity.options),
    reason: fc.option(fc.string()),
  });
  fc.assert(
    fc.property(turns, sessions, (turn, session) => {
      const status = statusOf(turn, session);
      const isOpen = !ENDED.includes(turn.state);
      expect(status?.state === 'succeeded').toBe(turn.state === 'completed');
      expect(status !== null && !isOver(status.state)).toBe(isOpen && isRunning(session));
      if (status === null) expect([isOpen, isRunning(session)]).toEqual([true, false]);
      expect(statusOf(turn, undefined)?.state).toBe('interrupted');
    }),
    { numRuns: 1_000 },
  );
});

test.each(['queued', 'failed'] as const)(
  'an agent that died with its prompt %s and unsent gives the cause',
  (state) => {
    const session = { process: 'exited', activity: 'unknown', reason: 'No key' } as const;
    expect(statusOf({ state, reason: 'Not sent', sentAt: null }, session)).toEqual({
      state: 'interrupted',
      reason: 'No key',
    });
  },
);
