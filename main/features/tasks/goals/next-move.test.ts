import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_REVIEW_ROUNDS, type TaskRecord } from '../../../../shared/features/tasks/model';
import { isInReview, validResult } from '../../../../shared/features/tasks/state';
import type { Change } from '../change';
import { accept, assign, requestReview, revise, setPaused } from '../control';
import { complete, giveVerdict } from '../exchange';
import { findCycle } from '../graph';
import { commitsFor, nextMove } from './next-move';

const record = (id: string, fields: Partial<TaskRecord>) =>
  ({
    ...{ id, number: 0, title: id, spec: '', status: 'open', purpose: 'work', revision: 1, rounds: 0, paused: false },
    ...{ constraints: [], criteria: [], dependencies: [], workers: [], questions: [] },
    ...{ attempt: null, result: null, review: null, held: null, goal: null, coordinatorId: null },
    step: { worker: 'w', reviewer: 'r', builtOn: [], reviewerId: null },
    ...fields,
  }) as TaskRecord;

const plans = fc.array(fc.record({ kind: fc.constantFrom('code', 'read-only'), after: fc.uniqueArray(fc.nat(5)) }), {
  minLength: 1,
  maxLength: 6,
});
const happenings = fc.array(
  fc.tuple(fc.constantFrom('work', 'work', 'work', 'changes', 'revise', 'pause'), fc.nat(6)),
  { maxLength: 60 },
);

test('whatever happens to its steps, a goal keeps to its limits and ends with every reviewed commit', () => {
  fc.assert(
    fc.property(plans, happenings, fc.integer({ min: 1, max: 4 }), (plan, events, parallel) => {
      const goal = record('goal', { kind: 'goal', step: null, goal: { parallel, split: true, base: null } });
      const steps = plan.map(({ kind, after }, index) =>
        record(`${index}`, { kind, dependencies: after.filter((each) => each < index).map(String) }),
      );
      const relatives = ({ dependencies }: TaskRecord) => ({
        ancestors: [goal],
        children: [],
        descendants: () => [],
        dependencies: steps.filter(({ id }) => dependencies.includes(id)),
      });
      const apply = (task: TaskRecord, { patch }: Change) => Object.assign(task, patch);
      let count = 0;
      const member = () => ({ id: `session ${count++}`, label: '' });

      function runLoop() {
        for (let moves = 0; ; moves++) {
          expect(moves).toBeLessThan(100);
          const move = nextMove(goal, steps, new Set());
          if (!move) return;
          if (move.kind === 'add-integration') steps.push(record('last', { kind: 'integration' }));
          if (move.kind === 'link-integration') move.step.dependencies = move.dependencies;
          if (move.kind === 'finish' || move.kind === 'unfinish')
            goal.result = move.kind === 'finish' ? ({ voided: null } as never) : null;
          if (!('step' in move)) continue;
          const { step, kind } = move;
          if (kind === 'start') {
            apply(step, assign(step, relatives(step), member()));
            expect(
              steps.filter((each) => each.status === 'open' && each.attempt && !each.held).length,
            ).toBeLessThanOrEqual(parallel);
          }
          if (kind === 'rebuild') apply(step, revise(step, relatives(step), { note: 'Merge' }, true));
          if (kind === 'start' || kind === 'rebuild') step.step!.builtOn = commitsFor(step, steps);
          if (kind === 'review') apply(step, requestReview(step, relatives(step), member()));
          if (kind === 'accept') {
            expect(step.review).toMatchObject({ verdict: 'pass', resultId: step.result!.id });
            apply(step, accept(step, relatives(step), step.result!.id, step.result!.commit ?? undefined));
          }
        }
      }
      function happen(what: string, step = steps[0]) {
        if (what === 'revise') apply(step, revise(step, relatives(step), { note: 'More' }, true)).rounds = 0;
        else if (step.status !== 'open') return;
        else if (what === 'pause') apply(step, setPaused(step, !step.paused));
        else if (isInReview(step))
          apply(
            step,
            giveVerdict(step, step.review!.reviewerId, {
              result: step.result!.id,
              verdict: what === 'work' ? 'pass' : 'changes',
              findings: 'So',
            }),
          );
        else if (step.attempt && !validResult(step))
          apply(
            step,
            complete(
              step,
              step.attempt,
              { evidence: [] },
              { commit: step.kind === 'read-only' ? null : `commit ${count++}`, uncommitted: false, worktreeId: null },
            ),
          );
        expect(step.rounds).toBeLessThanOrEqual(MAX_REVIEW_ROUNDS);
        runLoop();
        if (validResult(goal)) expect(steps.every(({ status }) => status === 'accepted')).toBe(true);
      }

      runLoop();
      for (const [what, index] of events) happen(what, steps[index]);
      for (let round = 0; round < 40; round++)
        for (const step of steps) happen(step.paused ? 'pause' : step.held ? 'revise' : 'work', step);
      expect(validResult(goal)).not.toBeNull();
      const commits = steps.filter(({ kind }) => kind === 'code').map(({ result }) => result!.commit);
      expect(steps.find(({ kind }) => kind === 'integration')?.step!.builtOn ?? []).toEqual(
        expect.arrayContaining(commits),
      );
    }),
    { numRuns: 200 },
  );
});

test('a cycle is found exactly when a node can reach itself, and is a real way back', () => {
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 }), (edges) => {
      let reached = edges[0];
      for (let step = 0; step < 6; step++)
        reached = [...new Set([...reached, ...reached.flatMap((node) => edges[node])])];
      const cycle = findCycle(0, (node) => edges[node]);
      expect(cycle !== null).toBe(reached.includes(0));
      if (cycle)
        expect([
          cycle[0],
          cycle.at(-1),
          cycle.slice(1).every((node, index) => edges[cycle[index]].includes(node)),
        ]).toEqual([0, 0, true]);
    }),
  );
});
