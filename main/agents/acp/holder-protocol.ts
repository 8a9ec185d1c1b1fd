// What the cockpit and a holder say to each other. A holder may be older than the cockpit, so this only grows.
import * as z from 'zod';
import { Decision } from '../../../shared/features/approvals/model';
import { AgentOption } from '../../../shared/features/transcripts/model';
import { SlashCommand } from '../../../shared/features/turns/model';

/** Starts the last line that a holder prints when it gives up. */
export const FAILURE_MARK = '✗ ';
/** Follows that mark when a login is the cause. */
export const NEEDS_LOGIN = 'It needs a login.';

export const HolderSettings = z.object({
  argv: z.array(z.string()),
  socket: z.string(),
  transcript: z.string(),
  /** The conversation to load; null starts a new one. */
  load: z.string().nullable(),
  /** The conversation that a new one starts as a copy of. */
  fork: z.string().optional(),
  mode: z.string().nullable(),
  options: z.record(z.string(), z.string()),
  loginHint: z.string(),
  errorPrefix: z.string().optional(),
  /** A warning to show once the agent is ready. */
  caution: z.string().nullable(),
});
export type HolderSettings = z.infer<typeof HolderSettings>;

/** Each is one line on a connection of its own. */
export const HolderCall = z.discriminatedUnion('type', [
  z.object({ type: z.literal('state') }),
  z.object({ type: z.literal('request'), id: z.string() }),
  /** A null option cancels the request. */
  z.object({ type: z.literal('answer'), id: z.string(), optionId: z.string().nullable(), stop: z.boolean() }),
  z.object({
    type: z.literal('prompt'),
    nativeId: z.string(),
    turnId: z.string(),
    text: z.string(),
    images: z.array(z.string()).default([]),
  }),
  z.object({ type: z.literal('cancel'), turnId: z.string() }),
  z.object({ type: z.literal('set-option'), id: z.string(), value: z.string() }),
]);
export type HolderCall = z.infer<typeof HolderCall>;

export const HolderReply = z.object({ value: z.unknown().optional(), error: z.string().optional() });

export const RequestState = z.object({
  id: z.string(),
  /** `answered` until the agent is heard from about that call, and then `seen`. */
  state: z.enum(['open', 'answered', 'seen', 'withdrawn']),
  decision: Decision.nullable(),
});
export type RequestState = z.infer<typeof RequestState>;

export const HolderState = z.object({
  pid: z.number(),
  /** Null until the handshake is over and the mode is set. */
  nativeId: z.string().nullable(),
  turnId: z.string().nullable(),
  options: z.array(AgentOption),
  /** Both are absent from a holder of version 0.1.0. */
  commands: z.array(SlashCommand).default([]),
  takesImages: z.boolean().default(false),
  requests: z.array(RequestState),
});
export type HolderState = z.infer<typeof HolderState>;

/** A permission request in ACP's own words, with all that the agent has said about its call. */
export const HeldRequest = z.object({
  askedAt: z.number(),
  /** The call's own kind, which a request for access outside the folder replaces. */
  callKind: z.string().nullish(),
  /** The agent never sent the call's own input, which may name another folder. */
  inputUnknown: z.boolean().optional(),
  toolCall: z.looseObject({
    toolCallId: z.string(),
    title: z.string().nullish(),
    kind: z.string().nullish(),
    rawInput: z.unknown().optional(),
    locations: z.array(z.object({ path: z.string() })).nullish(),
    content: z.array(z.unknown()).nullish(),
  }),
  options: z.array(z.object({ optionId: z.string(), name: z.string(), kind: z.string() })),
});
export type HeldRequest = z.infer<typeof HeldRequest>;
