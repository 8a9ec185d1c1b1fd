import * as z from 'zod';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { RuleId } from '../../contract/ids';
import { SessionRemoved } from '../sessions/feature';
import { approvalCommands } from './commands';
import { historyCommands } from './history';
import { Approval } from './model';
import { offerCommands } from './offers';
import { Rule } from './rule';
import { ruleCommands } from './rules';

const ApprovalSaved = z.object({ type: z.literal('approval.saved'), approval: Approval });
const RuleSaved = z.object({ type: z.literal('rule.saved'), rule: Rule });
const RuleRemoved = z.object({ type: z.literal('rule.removed'), id: RuleId });

const KEPT_SETTLED = 100;

/** What rules allowed is counted apart, or a burst of it would take away a card that still shows its outcome. */
function withoutOld(all: Record<string, Approval>): Record<string, Approval> {
  const settled = Object.values(all)
    .filter(({ settledAt }) => settledAt !== null)
    .sort((a, b) => Number(a.settledAt) - Number(b.settledAt));
  const groups = [settled.filter(({ rule }) => rule), settled.filter(({ rule }) => !rule)];
  const old = new Set(groups.flatMap((group) => group.slice(0, -KEPT_SETTLED)));
  return old.size === 0 ? all : without(all, (each) => old.has(each));
}

export const approvalContract = defineContract({
  commands: { ...approvalCommands, ...historyCommands, ...ruleCommands, ...offerCommands },
  groups: { approval: 'Requests for permission, and their history.', rule: 'What is allowed without asking.' },
  events: [ApprovalSaved, RuleSaved, RuleRemoved],
  errors: {
    APPROVAL_NOT_FOUND: 'There is no such request.',
    FINGERPRINT_MISMATCH: 'It is not what you read, or has changed since. Read it again.',
    ALREADY_SETTLED: 'The request is no longer pending. The message says why.',
    ANSWER_IN_TERMINAL: 'Wheelhouse cannot safely press the key for you. Answer in the agent’s terminal.',
    REQUEST_PENDING: 'An agent’s call with that key still waits for your answer.',
    REQUEST_CLOSED: 'An agent’s request with that key was closed, and nothing was done.',
    DENIED: 'You denied the agent’s request.',
    RULE_NOT_FOUND: 'There is no such rule.',
    ALWAYS_ASKS: 'No rule can allow that. The message says why.',
  },
  collections: {
    /** Every pending request, and the latest settled ones. */
    approvals: defineCollection(Approval, (on) => [
      on(ApprovalSaved, (all, { approval }) => withoutOld(withItem(all, approval))),
      on(SessionRemoved, (all, { id }) => without(all, ({ sessionId }) => sessionId === id)),
    ]),
    rules: defineCollection(Rule, (on) => [
      on(RuleSaved, (all, { rule }) => withItem(all, rule)),
      on(RuleRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
