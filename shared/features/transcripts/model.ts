import * as z from 'zod';
import { FileChange } from '../approvals/model';
import { TurnResult } from '../turns/model';

/** A setting that an agent lets its client choose, such as its mode or model. */
export const AgentOption = z.object({
  id: z.string(),
  name: z.string(),
  isMode: z.boolean(),
  value: z.string(),
  choices: z.array(z.object({ value: z.string(), name: z.string() })),
});
export type AgentOption = z.infer<typeof AgentOption>;

export const ToolCall = z.object({
  id: z.string(),
  title: z.string().optional(),
  kind: z.string().optional(),
  status: z.enum(['pending', 'in_progress', 'completed', 'failed']).optional(),
  permission: z.enum(['asked', 'allow', 'deny', 'withdrawn']).optional(),
  output: z.string().optional(),
  files: z.array(FileChange).optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const PlanStep = z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) });
export type PlanStep = z.infer<typeof PlanStep>;

/** One line of a transcript file, which is only ever appended to. */
export const Entry = z.discriminatedUnion('type', [
  /** A new process. What the last one left open is over. */
  z.object({ type: z.literal('start') }),
  z.object({ type: z.literal('prompt'), turnId: z.string(), text: z.string(), at: z.number() }),
  /** A piece of a message. */
  z.object({ type: z.enum(['message', 'thought']), text: z.string(), messageId: z.string().optional() }),
  /** The fields of a call that have changed. */
  z.object({ type: z.literal('tool'), call: ToolCall }),
  z.object({ type: z.literal('plan'), steps: z.array(PlanStep) }),
  z.object({ type: z.literal('usage'), used: z.number(), size: z.number() }),
  z.object({ type: z.literal('options'), options: z.array(AgentOption) }),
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
