import * as z from 'zod';
import { defineCommand, textField } from '../../contract/command';
import { HookCall } from '../agents/hook';
import { Approval, ApprovalRecord } from './model';

export const MAX_REASON_LENGTH = 10_000;
export const MAX_COMMAND_LENGTH = 100_000;

export const OneApproval = z.strictObject({ id: z.string().min(1).max(100).describe('The request’s id') });
const ExactApproval = OneApproval.extend({
  fingerprint: z
    .string()
    .min(1)
    .max(100)
    .describe('The fingerprint of the request that you read, from "approval show"'),
});

export const approvalCommands = {
  'approval.list': defineCommand({
    summary: 'List the pending requests, oldest first.',
    cli: [],
    input: z.strictObject({ all: z.boolean().optional().describe('Include settled requests') }),
    output: z.array(Approval),
  }),
  'approval.show': defineCommand({
    summary: 'Show a request with its complete command or diff.',
    cli: ['id'],
    input: OneApproval,
    output: ApprovalRecord,
  }),
  'approval.allow': defineCommand({
    summary: 'Allow a request, once.',
    writes: true,
    cli: ['id'],
    input: ExactApproval.extend({
      command: textField('Run this in place of the command that was asked for', MAX_COMMAND_LENGTH).optional(),
      grant: z.string().max(200).optional().describe('Also accept the lasting offer of the agent that has this id'),
    }),
    output: Approval,
  }),
  'approval.deny': defineCommand({
    summary: 'Deny a request.',
    writes: true,
    cli: ['id'],
    input: ExactApproval.extend({
      reason: textField('What to tell the agent', MAX_REASON_LENGTH).optional(),
      stop: z.boolean().optional().describe('End the agent’s turn too'),
    }),
    output: Approval,
  }),
  'approval.answer': defineCommand({
    summary: 'Answer an agent’s question, with an option’s label or in your own words.',
    writes: true,
    cli: ['id'],
    input: ExactApproval.extend({
      answer: z.array(textField('', MAX_REASON_LENGTH)).min(1).max(20).describe('One for each question, in order'),
    }),
    output: Approval,
  }),
  'approval.set-aside': defineCommand({
    summary: 'Not now: keep a request pending, but out of the way and out of the count.',
    writes: true,
    cli: ['id'],
    input: OneApproval,
    output: Approval,
  }),
  'approval.bring-back': defineCommand({
    summary: 'Return a request that was set aside to the queue.',
    writes: true,
    cli: ['id'],
    input: OneApproval,
    output: Approval,
  }),
  'hook.report': defineCommand({
    summary: 'Report an agent’s hook. For a permission request, the result comes when it is settled.',
    callers: ['agent'],
    writes: true,
    evenWhenFull: true,
    input: HookCall,
    output: z.object({ reply: z.record(z.string(), z.unknown()).nullable() }),
  }),
};
