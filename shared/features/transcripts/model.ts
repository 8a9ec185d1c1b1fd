import * as z from 'zod';
import { Choice } from '../agents/model';
import { FileChange } from '../approvals/model';
import { Meters } from '../sessions/model';
import { TurnResult } from '../turns/model';

/** A setting that an agent lets its client choose, such as its mode or model. */
export const AgentOption = z.object({
  id: z.string(),
  name: z.string(),
  isMode: z.boolean(),
  value: z.string(),
  choices: z.array(Choice),
});
export type AgentOption = z.infer<typeof AgentOption>;

export const ToolCall = z.object({
  id: z.string(),
  title: z.string().optional(),
  kind: z.string().optional(),
  status: z.enum(['pending', 'in_progress', 'completed', 'failed']).optional(),
  permission: z.enum(['asked', 'allow', 'deny', 'withdrawn']).optional(),
  /** It was stopped while it ran, so its status does not say what it did. */
  cutOff: z.boolean().optional(),
  output: z.string().optional(),
  files: z.array(FileChange).optional(),
  /** The thread of the subagent that it started. */
  subagent: z.string().optional(),
  /** Where it was allowed or denied, if the agent's log says. */
  decidedIn: z.enum(['terminal', 'settings']).optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const PlanStep = z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) });
export type PlanStep = z.infer<typeof PlanStep>;

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;

export const BreakKind = z.enum(['compacted', 'rewound', 'switched', 'rewritten', 'unreadable']);
export type BreakKind = z.infer<typeof BreakKind>;

export const BREAK_WORDS: Record<BreakKind, string> = {
  compacted: 'The conversation was compacted',
  rewound: 'The conversation was rewound',
  switched: 'The session went on with another conversation',
  rewritten: 'The agent’s log was rewritten. It follows from its start',
  unreadable: 'A part of the agent’s log could not be read',
};

/** One step of a conversation. Every agent's log is decoded into these, and an ACP holder writes them as they are. */
export const Entry = z.discriminatedUnion('type', [
  /** A new process. What the last one left open is over. */
  z.object({ type: z.literal('start') }),
  z.object({
    type: z.literal('prompt'),
    turnId: z.string(),
    text: z.string(),
    at: z.number(),
    /** The record that it comes after. A second prompt after the same one is a rewind. */
    follows: z.string().optional(),
  }),
  /** A piece of a message. */
  z.object({ type: z.enum(['message', 'thought']), text: z.string(), messageId: z.string().optional() }),
  /** The fields of a call that have changed. */
  z.object({ type: z.literal('tool'), call: ToolCall }),
  z.object({ type: z.literal('plan'), steps: z.array(PlanStep) }),
  /** A change to one step of a to-do list that is kept a step at a time. Without a status, the step is removed. */
  z.object({
    type: z.literal('step'),
    id: z.string(),
    text: z.string().optional(),
    status: PlanStep.shape.status.optional(),
  }),
  /** What the model was told of a call. It stands in where the call has no output of its own. */
  z.object({
    type: z.literal('tool-output'),
    id: z.string(),
    output: z.string(),
    /** The call was stopped, or its command runs on. */
    unfinished: z.enum(['cut-off', 'running']).optional(),
  }),
  /** Clients get it without `data`, and fetch that when they show it. */
  z.object({ type: z.literal('image'), mediaType: z.string(), data: z.string().optional() }),
  z.object({ type: z.literal('break'), kind: BreakKind, summary: z.string().optional() }),
  Meters.extend({ type: z.literal('usage') }),
  z.object({ type: z.literal('options'), options: z.array(AgentOption) }),
  /** The agent of this process can fork its conversation. */
  z.object({ type: z.literal('can-fork') }),
  z.object({ type: z.literal('title'), text: z.string() }),
  z.object({
    type: z.literal('end'),
    status: z.enum(['completed', 'failed', 'interrupted']),
    error: z.string().optional(),
    tokens: TurnResult.shape.tokens,
    at: z.number(),
  }),
  z.object({ type: z.literal('notice'), level: z.enum(['info', 'error']), text: z.string() }),
]);
export type Entry = z.infer<typeof Entry>;

/** `offset` is its place in the transcript. Entries that one record gave share theirs. */
export const PlacedEntry = z.intersection(Entry, z.object({ offset: z.number() }));
export type PlacedEntry = z.infer<typeof PlacedEntry>;

/** The entries between two offsets. */
export const TranscriptPage = z.object({
  entries: z.array(PlacedEntry),
  start: z.number(),
  end: z.number(),
  isLast: z.boolean(),
});
export type TranscriptPage = z.infer<typeof TranscriptPage>;

/** Who decided on a call that was asked about in Wheelhouse, in words. */
export const CallDecision = z.object({ callId: z.string(), at: z.number(), text: z.string() });
export type CallDecision = z.infer<typeof CallDecision>;
