import * as z from 'zod';
import { MAX_SPEC_LENGTH, ReportState, type Stall } from '../tasks/model';

export const CommitId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
const Text = z.string().max(MAX_SPEC_LENGTH);

/** What an assignee says about a task that another cockpit owns. */
export const AssigneeAction = z.discriminatedUnion('verb', [
  z.object({
    verb: z.literal('report'),
    state: ReportState,
    summary: Text.optional(),
    evidence: z.array(z.string().max(1_000)).max(32),
    commit: CommitId.nullable(),
    uncommitted: z.boolean(),
  }),
  z.object({ verb: z.enum(['ask', 'plan']), text: Text }),
  z.object({ verb: z.literal('respond'), comment: z.string().max(100), text: Text }),
]);
export type AssigneeAction = z.infer<typeof AssigneeAction>;

export const RelayedReport = z.object({
  /** Rises on the assignee's host. The task's cockpit remembers the last one that it took. */
  seq: z.int().min(1),
  attempt: z.string().max(100),
  /** The last of the task's messages that had reached that host. */
  received: z.int().min(0),
  action: AssigneeAction,
});
export type RelayedReport = z.infer<typeof RelayedReport>;

export const RelayedMessage = z.object({
  /** Rises on the task's cockpit. The assignee's host remembers the last one that it took. */
  seq: z.int().min(1),
  kind: z.enum(['brief', 'revision', 'review', 'note']),
  text: z.string(),
});
export type RelayedMessage = z.infer<typeof RelayedMessage>;

/** In place of the last message that was received, for an assignee that none can reach. */
export const RECEIVED_ALL = Number.MAX_SAFE_INTEGER;
export const MAX_STALL_LENGTH = 2_000;
export const shortStall = (stall: Stall | null, prefix = ''): Stall | null =>
  stall && { ...stall, text: (prefix + stall.text).slice(0, MAX_STALL_LENGTH) };
export const MAX_WAITING_REPORTS = 100;
export const MAX_BUNDLE_BYTES = 512 * 1024 * 1024;
/** Small enough that keys and signs of life get through between two. */
export const BUNDLE_PART_BYTES = 192 * 1024;
