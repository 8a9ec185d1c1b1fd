import * as z from 'zod';
import type { SessionId } from '../../contract/ids';

const MAX_DRAFT_LENGTH = 2_000_000;

/** What the operator has typed in one place of the window, and not sent. */
export const Draft = z.object({
  /** The id of the session, request, task, schedule or workspace that it is deleted with; empty for none. */
  owner: z.string().max(200),
  name: z.string().min(1).max(200),
  /** In the shape that its place gives it. Null for a draft that is gone. */
  value: z
    .unknown()
    .refine(
      (value) => value !== undefined && JSON.stringify(value).length <= MAX_DRAFT_LENGTH,
      'is missing or too large',
    ),
  /** New with each edit. A write that has it as its idempotency key uses the draft up. */
  revision: z.string().min(1).max(100),
});
export type Draft = z.infer<typeof Draft>;

export type DraftPlace = Pick<Draft, 'owner' | 'name'>;

export const messageDraft = (sessionId: SessionId): DraftPlace => ({ owner: sessionId, name: 'message' });

/** What the operator has written on a request's card. Null stands for a field that is not open. */
export const CardDraft = z.object({
  reason: z.string().nullable(),
  command: z.string().nullable(),
  /** For each question: the options that are ticked, and the operator's own words. */
  replies: z.array(z.object({ chosen: z.array(z.string()), text: z.string() })),
});
export type CardDraft = z.infer<typeof CardDraft>;
