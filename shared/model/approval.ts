import { z } from 'zod';

export const ApprovalState = z.enum([
  'pending',
  'decided',
  'delivered',
  'unconfirmed',
  'answered_elsewhere',
  'withdrawn',
]);
export type ApprovalState = z.infer<typeof ApprovalState>;

export const Decision = z.enum(['allow', 'deny']);
export type Decision = z.infer<typeof Decision>;

export const FileChange = z.object({
  path: z.string(),
  change: z.enum(['create', 'edit', 'delete']),
  /** The lines of a unified diff, from its first `@@` on. */
  diff: z.array(z.string()),
});
export type FileChange = z.infer<typeof FileChange>;

export const CHANGE_VERBS = { create: 'Create', edit: 'Edit', delete: 'Delete' };

export const Question = z.object({
  id: z.string(),
  text: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
  multiple: z.boolean(),
});
export type Question = z.infer<typeof Question>;

/** What a card shows. Nothing in it is cut short. */
export const RequestDetail = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    command: z.string(),
    description: z.string().nullable(),
    /** The rest of the input, which may change how the command runs. */
    options: z.record(z.string(), z.unknown()),
  }),
  z.object({ kind: z.literal('edit'), files: z.array(FileChange) }),
  z.object({ kind: z.literal('question'), questions: z.array(Question) }),
  z.object({ kind: z.literal('plan'), text: z.string() }),
  z.object({ kind: z.literal('tool'), tool: z.string(), input: z.unknown() }),
]);
export type RequestDetail = z.infer<typeof RequestDetail>;

export const Approval = z.object({
  id: z.string(),
  sessionId: z.string(),
  kind: z.string(),
  summary: z.string(),
  /** Covers the session, the asking process, this one request and its exact input. */
  fingerprint: z.string(),
  state: ApprovalState,
  cwd: z.string(),
  /** The kind of subagent that asks, or null for the agent itself. */
  subagent: z.string().nullable(),
  detail: RequestDetail,
  decision: Decision.nullable(),
  /** What the operator told the agent along with a denial. */
  reason: z.string().nullable(),
  /** Whether this agent can be told a reason. */
  takesReason: z.boolean(),
  /** The operator's answers, in the order of the questions. */
  answers: z.array(z.string()).nullable(),
  /** How it ended, in a sentence. */
  outcome: z.string().nullable(),
  createdAt: z.number(),
  decidedAt: z.number().nullable(),
  settledAt: z.number().nullable(),
});
export type Approval = z.infer<typeof Approval>;
