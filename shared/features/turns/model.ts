import * as z from 'zod';
import { ApprovalId, SessionId, TurnId } from '../../contract/ids';
import { Origin } from '../../contract/origin';

export const MAX_TURN_BYTES = 100 * 1024;

export const TurnState = z.enum([
  'queued',
  'sent',
  'working',
  'waiting',
  'stalled',
  'uncertain',
  'completed',
  'failed',
  'cancelled',
  'interrupted',
  'closed',
]);
export type TurnState = z.infer<typeof TurnState>;

export const TurnResult = z.object({
  /** The agent's last message. */
  message: z.string().nullable(),
  /** Null when the agent does not record them. `input` includes `cached`. */
  tokens: z.object({ input: z.number(), cached: z.number(), output: z.number() }).nullable(),
  /** What the first tool calls that failed said. Absent when none did. */
  toolErrors: z.array(z.string()).optional(),
});
export type TurnResult = z.infer<typeof TurnResult>;

/** One event for a turn's callback URL. It holds no part of that URL but the origin. */
export const Delivery = z.object({
  id: z.string(),
  event: z.enum(['attention', 'completion']),
  state: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.number(),
  nextAttemptAt: z.number().nullable(),
  lastError: z.string().nullable(),
});

export const Turn = z.object({
  id: TurnId,
  sessionId: SessionId,
  /** Where it came from. That grants it no authority. */
  origin: z.enum(['terminal', 'cockpit', 'integration', 'agent']),
  /** The integration or the other agent that sent it. */
  sender: Origin.nullish(),
  /** What it is for elsewhere, such as a ticket's URL. */
  reference: z.string().nullish(),
  text: z.string(),
  /** The files that go with its text. Absent when there are none. */
  images: z.array(z.string()).optional(),
  /** Messages that steer it, until the agent has taken them in. Absent when there are none. */
  steering: z.array(z.string()).optional(),
  state: TurnState,
  /** Why it is held, what it waits for, or why it ended as it did. */
  reason: z.string().nullable(),
  /** The conversation that it belongs to. */
  nativeId: z.string().nullable(),
  /** The request or question that it waits on. */
  approvalId: ApprovalId.nullable(),
  result: TurnResult.nullable(),
  callback: z.object({ origin: z.string(), deliveries: z.array(Delivery) }).nullable(),
  createdAt: z.number(),
  sentAt: z.number().nullable(),
  endedAt: z.number().nullable(),
});
export type Turn = z.infer<typeof Turn>;

export const MAX_IMAGES = 10;
export const IMAGE_FILE = /\.(png|jpe?g|gif|webp)$/i;

/** One of an agent's own commands, without its slash. */
export const SlashCommand = z.object({
  name: z.string(),
  description: z.string(),
  /** It opens a menu or a page, which only the terminal shows. */
  needsTerminal: z.boolean().optional(),
});
export type SlashCommand = z.infer<typeof SlashCommand>;

/** A path such as /usr/bin is not one. */
export const isSlashCommand = (text: string): boolean => /^\/[^\s/]+(\s|$)/.test(text.trimStart());
