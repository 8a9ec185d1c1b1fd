import * as z from 'zod';
import { defineCommand, ExportedFile, SessionSelector } from '../../contract/command';
import { RecordId } from '../../contract/ids';
import { ApprovalRecord } from './model';

const Filter = z.strictObject({
  search: z.string().max(1_000).default('').describe('Words that must all occur in a request'),
  session: SessionSelector.optional(),
});

export const Statistics = z.object({
  /** Oldest first, by the cockpit's own time zone. A wait counts for the day on which it began. */
  days: z.array(z.object({ start: z.number(), asked: z.number(), byRule: z.number(), waitedMs: z.number() })),
  /** The commands and edits that the operator was asked most often, each with its latest request. */
  repeated: z.array(z.object({ summary: z.string(), count: z.number(), waitedMs: z.number(), id: RecordId })),
});
export type Statistics = z.infer<typeof Statistics>;

export const historyCommands = {
  'approval.history': defineCommand({
    summary: 'Search every request so far, newest first.',
    cli: [],
    input: Filter.extend({
      limit: z.int().min(1).max(1_000).default(50).describe('How many at most'),
      before: z.string().max(100).optional().describe('Go on after the request with this id'),
    }),
    output: z.array(ApprovalRecord),
  }),
  'approval.export': defineCommand({
    summary: 'Print the history as JSON Lines, or as CSV that is safe to open in a spreadsheet.',
    cli: [],
    input: Filter.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl').describe('The format') }),
    output: ExportedFile,
  }),
  'approval.stats': defineCommand({
    summary: 'Show how long agents waited each day, and the most repeated requests.',
    cli: [],
    input: z.strictObject({ days: z.int().min(1).max(90).default(14).describe('How many days') }),
    output: Statistics,
  }),
};
