import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { naming, textField } from '../../contract/fields';
import { paragraphs } from '../../lib/text';
import { HookCall } from '../agents/hook';
import { Approval, ApprovalRecord } from './model';
import { listApprovals, showApproval } from './print';

export const MAX_REASON_LENGTH = 10_000;
export const MAX_COMMAND_LENGTH = 100_000;

export const OneApproval = z.strictObject({ id: naming('approval', 'The request’s id') });
const ExactApproval = OneApproval.extend({
  fingerprint: z
    .string()
    .min(1)
    .max(100)
    .describe('The fingerprint of the request that you read, from "approval show"'),
});

/** An edited command is any command, and a grant outlasts the request, so a limited device is offered neither. */
export const withoutOffers = <Request extends Approval>(request: Request): Request => ({
  ...request,
  takesEdit: false,
  grants: [],
});

export const approvalCommands = {
  'approval.list': defineCommand({
    summary: 'List the pending requests, oldest first.',
    hosts: {
      listOf: 'approvals',
      keep: ({ state }, { all }) => all === true || state === 'pending',
      order: (a, b) => a.createdAt - b.createdAt,
    },
    input: z.strictObject({ all: z.boolean().optional().describe('Include settled requests') }),
    output: z.array(Approval),
    cli: {
      namesSessions: (approvals) => approvals.map(({ sessionId }) => sessionId),
      print: (approvals, printer) =>
        paragraphs(
          listApprovals(approvals, printer),
          approvals.some(({ state }) => state === 'pending') && 'To read and answer one: wheelhouse approval show ID',
        ),
    },
  }),
  'approval.show': defineCommand({
    summary: 'Show a request with its complete command or diff.',
    limitedDevices: { sees: withoutOffers },
    input: OneApproval,
    output: ApprovalRecord,
    cli: { args: ['id'], print: showApproval },
  }),
  'approval.allow': defineCommand({
    summary: 'Allow a request, once.',
    limitedDevices: { accepts: ExactApproval, sees: withoutOffers },
    writes: true,
    input: ExactApproval.extend({
      command: textField('Run this in place of the command that was asked for', MAX_COMMAND_LENGTH).optional(),
      grant: z.string().max(200).optional().describe('Also accept the lasting offer of the agent that has this id'),
    }),
    output: Approval,
    cli: { args: ['id'], print: ({ summary, editedCommand }) => `Allowing: ${editedCommand ?? summary}` },
  }),
  'approval.deny': defineCommand({
    summary: 'Deny a request.',
    limitedDevices: { sees: withoutOffers },
    writes: true,
    input: ExactApproval.extend({
      reason: textField('What to tell the agent', MAX_REASON_LENGTH).optional(),
      stop: z.boolean().optional().describe('End the agent’s turn too'),
    }),
    output: Approval,
    cli: {
      args: ['id'],
      print: ({ summary, sessionId, unsentReason }) =>
        paragraphs(
          `Denying: ${summary}`,
          unsentReason &&
            `A stop carries no reason, so yours was not sent. To send it: wheelhouse send ${sessionId} TEXT`,
        ),
    },
  }),
  'approval.answer': defineCommand({
    summary: 'Answer an agent’s question, with an option’s label or in your own words.',
    limitedDevices: { sees: withoutOffers },
    writes: true,
    input: ExactApproval.extend({
      answer: z.array(textField('', MAX_REASON_LENGTH)).min(1).max(20).describe('One for each question, in order'),
    }),
    output: Approval,
    cli: { args: ['id'], print: ({ summary }) => `Answering: ${summary}` },
  }),
  'approval.set-aside': defineCommand({
    summary: 'Set a request aside. It stays pending, but out of the way and out of the count.',
    limitedDevices: { sees: withoutOffers },
    writes: true,
    input: OneApproval,
    output: Approval,
    cli: { args: ['id'], print: ({ summary }) => `Set aside, and still pending: ${summary}` },
  }),
  'approval.bring-back': defineCommand({
    summary: 'Return a request that was set aside to the inbox.',
    limitedDevices: { sees: withoutOffers },
    writes: true,
    input: OneApproval,
    output: Approval,
    cli: { args: ['id'], print: ({ summary }) => `Back in the inbox: ${summary}` },
  }),
  'hook.report': defineCommand({
    summary: 'Report an agent’s hook. For a permission request, the result comes when it is settled.',
    callers: ['agent'],
    scope: 'caller',
    writes: true,
    evenWhenFull: true,
    input: HookCall,
    output: z.object({ reply: z.record(z.string(), z.unknown()).nullable() }),
    cli: null,
  }),
};
