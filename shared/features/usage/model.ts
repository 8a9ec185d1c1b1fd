import * as z from 'zod';
import { SessionId } from '../../contract/ids';

/** `input` includes `cached`. Only turns whose agent recorded its tokens count. */
const Use = z.object({ turns: z.number(), input: z.number(), cached: z.number(), output: z.number() });
export type Use = z.infer<typeof Use>;

export const Usage = z.object({
  total: Use,
  /** Oldest first, by the cockpit's own time zone. A turn counts for the day on which it ended. */
  days: z.array(Use.extend({ start: z.number(), date: z.string() })),
  /** Most tokens first. */
  sessions: z.array(Use.extend({ sessionId: SessionId, title: z.string(), agent: z.string() })),
});
export type Usage = z.infer<typeof Usage>;
