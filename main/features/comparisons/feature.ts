import { comparisonContract } from '../../../shared/features/comparisons/feature';
import { Candidate, type Comparison, type Keeping, type Result } from '../../../shared/features/comparisons/model';
import { showKeeping } from '../../../shared/features/comparisons/print';
import { CockpitError } from '../../../shared/protocol/errors';
import { sumTokens } from '../../agents/turn-log';
import { agentFeature } from '../../core/agents/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { toSession } from '../../core/sessions/session-row';
import { turnFeature } from '../../core/turns/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { landingFeature } from '../landing/feature';
import { Candidates, MIGRATIONS } from './candidates';
import { startComparison } from './start';

export const comparisonFeature = defineFeature({
  name: 'comparisons',
  contract: comparisonContract,
  migrations: MIGRATIONS,
  create({ db, events, use }) {
    const { agents } = use(agentFeature);
    const { worktrees } = use(worktreeFeature);
    const { sessionStore: sessions, launcher } = use(sessionFeature);
    const { turnStore } = use(turnFeature);
    const { cleaner } = use(landingFeature);
    const candidates = new Candidates(db, events);
    worktrees.store.changes.on('saved', ({ id, state }) => state === 'removed' && candidates.onWorktreeRemoved(id));

    function resultOf({ id, label, worktreeId }: Candidate): Result {
      const turns = turnStore.of(id);
      const { added = 0, removed = 0 } = worktrees.store.find(worktreeId)?.status ?? {};
      return {
        ...{ label, session: toSession(sessions.select(id)), added, removed },
        reply: turns.findLast(({ result }) => result?.message)?.result?.message ?? null,
        durationMs: turns.reduce((sum, { sentAt, endedAt }) => sum + (sentAt && endedAt ? endedAt - sentAt : 0), 0),
        tokens: sumTokens(turns.map(({ result }) => result?.tokens ?? null)),
      };
    }

    const toComparison = (all: Candidate[]): Comparison => ({
      comparisonId: all[0]?.comparisonId ?? '',
      prompt: turnStore.of(all[0]?.id ?? '')[0]?.text ?? '',
      results: all.map(resultOf),
    });

    async function planFor(others: Candidate[]): Promise<Keeping> {
      const plans = [];
      for (const { worktreeId } of others) {
        const row = worktrees.store.select(worktreeId);
        plans.push({ ...cleaner.planFor(row), losses: await worktrees.losses(row) });
      }
      const losing = plans.flatMap(({ worktreeId, losses }) =>
        losses?.fingerprint ? [worktreeId, losses.fingerprint] : [],
      );
      return { others: plans, fingerprint: losing.length > 0 ? fingerprintOf(losing) : null };
    }

    return {
      snapshot: () => ({ candidates: candidates.all().map((row) => Candidate.parse(row)) }),
      handlers: {
        'compare.new': async (input) => {
          const { comparisonId, problems } = await startComparison({ agents, launcher, candidates }, input);
          return { ...toComparison(candidates.of(comparisonId)), problems };
        },
        'compare.list': () =>
          [...new Set(candidates.all().map((each) => each.comparisonId))].map((id) => toComparison(candidates.of(id))),
        'compare.show': ({ session }) => toComparison(candidates.around(sessions.select(session).id)),
        'compare.keep': async ({ session, discard, dryRun }) => {
          const kept = sessions.select(session).id;
          const plan = await planFor(candidates.around(kept).filter(({ id }) => id !== kept));
          if (dryRun) return plan;
          if (plan.fingerprint !== null && plan.fingerprint !== discard) {
            const message = `Nothing was removed, since work would be lost.\n${showKeeping(plan)}`;
            throw new CockpitError('WOULD_LOSE_WORK', message, plan);
          }
          const others = [];
          for (const { worktreeId, losses } of plan.others) {
            const done = await cleaner.cleanUp(worktrees.store.select(worktreeId), losses?.fingerprint ?? undefined);
            others.push({ ...done, losses });
          }
          if (others.length === 0) candidates.remove(kept);
          return { ...plan, others };
        },
      },
    };
  },
});
