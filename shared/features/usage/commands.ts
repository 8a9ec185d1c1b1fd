import * as z from 'zod';
import { defineCommand, SessionSelector } from '../../contract/command';
import { RecordId } from '../../contract/ids';

/** `input` includes `cached`. Only turns whose agent recorded its tokens count. */
const Use = z.object({ turns: z.number(), input: z.number(), cached: z.number(), output: z.number() });
export type Use = z.infer<typeof Use>;

export const Usage = z.object({
  total: Use,
  /** Oldest first, by the cockpit's own time zone. A turn counts for the day on which it ended. */
  days: z.array(Use.extend({ start: z.number(), date: z.string() })),
  /** Most tokens first. */
  sessions: z.array(Use.extend({ sessionId: RecordId, title: z.string(), agent: z.string() })),
});
export type Usage = z.infer<typeof Usage>;

export const usageCommands = {
  usage: defineCommand({
    summary: 'Show the tokens that agents used, for each day and each session.',
    cli: [],
    input: z.strictObject({
      days: z.int().min(1).max(366).default(14).describe('How many days, up to today'),
      session: SessionSelector.optional(),
    }),
    output: Usage,
  }),
};
