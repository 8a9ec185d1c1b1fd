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

export const approvalContract = defineContract({
  commands: { ...approvalCommands, ...historyCommands, ...ruleCommands, ...offerCommands },
  groups: { approval: 'Requests for permission, and their history.', rule: 'What is allowed without asking.' },
  events: [ApprovalSaved, RuleSaved, RuleRemoved],
  errors: [
    'APPROVAL_NOT_FOUND',
    'FINGERPRINT_MISMATCH',
    'ALREADY_SETTLED',
    'ANSWER_IN_TERMINAL',
    'REQUEST_PENDING',
    'REQUEST_CLOSED',
    'DENIED',
    'RULE_NOT_FOUND',
    'ALWAYS_ASKS',
  ],
  collections: {
    /** Every pending request, and the latest settled ones. */
    approvals: defineCollection(Approval, (on) => [
      on(ApprovalSaved, (all, { approval }) => withItem(all, approval)),
      on(SessionRemoved, (all, { id }) => without(all, ({ sessionId }) => sessionId === id)),
    ]),
    rules: defineCollection(Rule, (on) => [
      on(RuleSaved, (all, { rule }) => withItem(all, rule)),
      on(RuleRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
