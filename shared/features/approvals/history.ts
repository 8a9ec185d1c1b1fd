import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { ExportPart, naming, SessionSelector } from '../../contract/fields';
import { list, when } from '../../contract/print';
import { ApprovalRecord, Statistics } from './model';
import { requestText, showStatistics } from './print';

export const HistoryFilter = z.object({
  outcome: z
    .enum(['allowed', 'denied', 'waiting', 'unconfirmed', 'withdrawn'])
    .optional()
    .describe('Only those with this outcome'),
  by: z
    .enum(['operator', 'rule', 'terminal', 'device', 'integration'])
    .optional()
    .describe('Only those decided by this kind of caller'),
  device: z.string().min(1).max(100).optional().describe('Only those decided on the paired device of this name'),
});
export type HistoryFilter = z.infer<typeof HistoryFilter>;

const Filter = z.strictObject({
  search: z.string().max(1_000).default('').describe('Words that must all occur in a request'),
  session: SessionSelector.optional(),
  rule: naming('rule', 'Only those that the rule with this id allowed').optional(),
  ...HistoryFilter.shape,
});

export const historyCommands = {
  'approval.history': defineCommand({
    summary: 'Search every request so far, newest first.',
    input: Filter.extend({
      limit: z.int().min(1).max(1_000).default(50).describe('How many at most'),
      before: naming('approval', 'Go on after the request with this id').optional(),
    }),
    output: z.array(ApprovalRecord),
    cli: {
      print: list(
        ['ID', 'ASKED', 'AGENT', 'OUTCOME', 'BY', 'REQUEST'],
        (record) => {
          const { id, createdAt, agent, outcome, state, decidedBy, device } = record;
          const by = device ? `${decidedBy} on ${device.name}` : (decidedBy ?? '');
          return [id, when(createdAt), agent, outcome ?? state, by, requestText(record, 80)];
        },
        'No request was found.',
      ),
    },
  }),
  'approval.export': defineCommand({
    summary: 'Print the history as JSON Lines, or as CSV that is safe to open in a spreadsheet.',
    input: Filter.extend({
      format: z.enum(['jsonl', 'csv']).default('jsonl').describe('The format'),
      after: z.int().min(0).optional().describe('Give only one part: 0 for the first, then the "next" of the last one'),
    }),
    output: ExportPart,
    cli: { print: ({ text }) => text, verbatim: true, inParts: true },
  }),
  'approval.stats': defineCommand({
    summary: 'Show how long agents waited each day, and the most repeated requests.',
    input: z.strictObject({ days: z.int().min(1).max(90).default(14).describe('How many days') }),
    output: Statistics,
    cli: { print: showStatistics },
  }),
};
