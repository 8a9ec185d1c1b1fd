import * as z from 'zod';
import { FROM_HOST, idOf, RecordId, SessionId, TurnId, WorkspaceId } from '../../contract/ids';

/** Most pressing first: what holds an agent up, then what went wrong, then what can wait. */
export const InboxKind = z.enum([
  ...(['request', 'dialog'] as const),
  ...(['login', 'limited', 'crashed', 'failed', 'uncertain', 'stalled'] as const),
  ...(['checks', 'review'] as const),
  ...(['task', 'finished', 'notification'] as const),
]);
export type InboxKind = z.infer<typeof InboxKind>;

export const KIND_LABELS: Record<InboxKind, string> = {
  request: 'Requests',
  dialog: 'Dialogs in a terminal',
  login: 'Needed logins',
  limited: 'Usage limits',
  crashed: 'Crashes',
  failed: 'Failures',
  uncertain: 'Unconfirmed messages',
  stalled: 'Stalled turns',
  checks: 'Failed checks',
  review: 'Reviews',
  task: 'Tasks',
  finished: 'Finished work',
  notification: 'Notifications from programs',
};

export const OutcomeKind = InboxKind.exclude(['request', 'dialog', 'task', 'checks', 'review']);
export type OutcomeKind = z.infer<typeof OutcomeKind>;

export const isOutcomeKind = (kind: InboxKind): kind is OutcomeKind => OutcomeKind.safeParse(kind).success;

export const OUTCOME_WORDS: Record<OutcomeKind, string> = {
  login: 'Needs a login',
  limited: 'Hit a usage limit',
  crashed: 'Ended unexpectedly',
  failed: 'Failed',
  uncertain: 'May not have got your message',
  stalled: 'Stalled',
  finished: 'Finished',
  notification: 'Notification',
};

/** What came of an agent's work, until the operator has seen it. A session has one at most. */
export const Outcome = z.object({
  id: idOf<'outcome'>(),
  kind: OutcomeKind,
  /** Null for a run that could not start. */
  sessionId: SessionId.nullable(),
  turnId: TurnId.nullable(),
  runId: idOf<'run'>().nullable(),
  /** The agent's last reply, in Markdown, a program's notification, or else the cause. */
  text: z.string(),
  resetsAt: z.number().nullable(),
  at: z.number(),
  ...FROM_HOST,
});
export type Outcome = z.infer<typeof Outcome>;

/** Something that needs the operator. */
export const InboxItem = z.object({
  /** The id of the request, of the session with the dialog, of the task, of the outcome or of a pull request's alert. */
  id: RecordId,
  kind: InboxKind,
  /** Differs each time that one id needs the operator anew. */
  key: z.string(),
  sessionId: SessionId.nullable(),
  workspaceId: WorkspaceId.nullable(),
  title: z.string(),
  summary: z.string(),
  /** An agent can do nothing until it is answered. */
  blocks: z.boolean(),
  at: z.number(),
  ...FROM_HOST,
});
export type InboxItem = z.infer<typeof InboxItem>;
