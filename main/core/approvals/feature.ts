import { approvalContract } from '../../../shared/features/approvals/feature';
import { drainSpool } from '../../agents/hooks/spool';
import { agentFeature } from '../agents/feature';
import { draftFeature } from '../drafts/feature';
import { defineFeature } from '../feature';
import { preferenceFeature } from '../preferences/feature';
import { searchFeature } from '../search/feature';
import { sessionFeature } from '../sessions/feature';
import { workspaceFeature } from '../workspaces/feature';
import { worktreeFeature } from '../worktrees/feature';
import { ApprovalStore } from './approval-store';
import { Approvals } from './approvals';
import { Gate } from './gate';
import { approvalHandlers } from './handlers';
import { hintsFor } from './hints';
import { historyHandlers } from './history/handlers';
import { History } from './history/history';
import { MIGRATIONS } from './migrations';
import { offerHandlers } from './offers/handlers';
import { CardReasons } from './rules/card-reasons';
import type { RuleContext } from './rules/context';
import { ruleHandlers } from './rules/handlers';
import { Rules } from './rules/rules';
import { TrustRequests } from './trust';

export const approvalFeature = defineFeature({
  name: 'approvals',
  contract: approvalContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, folder, use }) {
    const { agents } = use(agentFeature);
    const { preferences } = use(preferenceFeature);
    const { workspaces } = use(workspaceFeature);
    const { sessions, sessionStore } = use(sessionFeature);
    const store = new ApprovalStore(db, events, sessionStore);
    const history = new History(db, store, use(searchFeature).search);
    const rules = new Rules({
      ...{ db, events, clock, folder, agents, preferences, workspaces },
      sessions: sessionStore,
      worktrees: use(worktreeFeature).worktrees.store,
    });
    const approvals = new Approvals({ store, sessionStore, events, clock }, sessions, {
      hints: (detail, cwd, session) => hintsFor(detail, cwd, rules.rootOf(session.cwd)),
      answer: (asked, isProven) => rules.answer(asked, isProven),
    });
    const gate = new Gate(approvals, store, sessions, clock);
    use(draftFeature).drafts.addOwners((id) => store.find(id)?.state === 'pending');

    const ruleContext: RuleContext = {
      ...{ clock, events, rules, history, approvals, sessions, sessionStore, agents, workspaces, preferences },
      approvalStore: store,
    };

    let stopSpool: (() => void) | undefined;
    // Hooks that ran while the app was closed may have settled a request, so they come before the check.
    async function catchUp(): Promise<void> {
      stopSpool = await drainSpool(folder.spool, async (token, hook) =>
        sessions.find(sessionStore.byToken(token)?.id ?? '')?.acceptHook(hook),
      );
      await approvals.checkAll();
    }

    return {
      provides: { approvals, approvalStore: store, rules, gate },
      services: [
        rules,
        approvals,
        { restore: catchUp, close: () => stopSpool?.() },
        new TrustRequests(approvals, sessions, sessionStore, events),
        gate,
        new CardReasons(rules, store, events),
      ],
      handlers: {
        ...approvalHandlers(approvals, store, sessions),
        ...historyHandlers(history, sessionStore, clock),
        ...ruleHandlers(ruleContext),
        ...offerHandlers(ruleContext),
      },
      snapshot: () => ({
        approvals: store.current(),
        rules: rules.list(),
      }),
    };
  },
});
