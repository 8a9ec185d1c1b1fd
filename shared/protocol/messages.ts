import * as z from 'zod';
import { NamedDevice } from '../contract/origin';
import { Draft } from '../features/drafts/model';
import { Host } from '../features/hosts/model';
import { WIDTH_RULES } from '../features/terminals/cell-widths';
import { TerminalSize } from '../features/terminals/feature';
import { PlacedEntry } from '../features/transcripts/model';
import type { ErrorCode } from './errors';
import { CockpitEvent, LoggedEvent } from './events';
import { HostRecords } from './replica';

/** The first message on a socket. */
export const Hello = z.object({
  type: z.literal('hello'),
  protocol: z.int(),
  token: z.string().max(200),
  pid: z.int().optional(),
});
export type Hello = z.infer<typeof Hello>;

export const Call = z.object({
  type: z.literal('call'),
  /** A call with no id gets no reply. */
  id: z.int().optional(),
  name: z.string().max(100),
  input: z.unknown().optional(),
  /** The idempotency key of a write. */
  key: z.string().min(1).max(200).optional(),
  /** The host to run it on, where no id in the input names one. Empty keeps a list to this cockpit's own records. */
  host: z.string().max(100).optional(),
  /** From a cockpit to its host: the paired device that the operator is on, for the history. */
  device: NamedDevice.optional(),
  /** For a client without schemas: the result is to have its declared fields only, and their defaults. */
  parseResult: z.boolean().optional(),
});
export type Call = z.infer<typeof Call>;

export const FailureSchema = z.object({
  code: z.custom<ErrorCode>((code) => typeof code === 'string'),
  message: z.string(),
  details: z.unknown().optional(),
});

/** Raw over IPC, base64 in JSON. */
const Bytes = z.union([
  z.custom<Uint8Array>((value) => value instanceof Uint8Array),
  z.string().transform((base64) => z.util.base64ToUint8Array(base64)),
]);

export const ServerMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('output'), view: z.string(), bytes: Bytes }),
  /** Replaces all that the view shows. Without a size, it is the last screen of an ended session. */
  z.object({
    type: z.literal('screen'),
    view: z.string(),
    size: TerminalSize.nullable(),
    widths: z.enum(WIDTH_RULES),
    bytes: Bytes,
  }),
  z.object({ type: z.literal('transcript'), view: z.string(), entries: z.array(PlacedEntry), end: z.number() }),
  /** Not an event, since the log would keep its text. */
  z.object({ type: z.literal('draft'), draft: Draft }),
  /** Says what the result that follows lacks. */
  z.object({ type: z.literal('warning'), message: z.string() }),
  /** How far a long call has come, for a caller that asked to be told. */
  z.object({ type: z.literal('progress'), done: z.number(), total: z.number() }),
  z.object({ type: z.literal('result'), id: z.int(), value: z.unknown() }),
  /** With no id, the connection itself is refused and closes. */
  z.object({ type: z.literal('error'), id: z.int().optional(), error: FailureSchema }),
  /** Numbers have gaps, so `events.follow` names the `previous` one. A client that lacks it has missed an event. */
  LoggedEvent.extend({ type: z.literal('event'), previous: z.number().optional() }),
  /** `records` replaces all of that host's. A null `host` was removed. */
  z.object({ type: z.literal('host'), name: z.string(), host: Host.nullable(), records: HostRecords.optional() }),
  z.object({ type: z.literal('host-event'), name: z.string(), event: CockpitEvent }),
]);
export type ServerMessage = z.infer<typeof ServerMessage>;
export type PushedMessage = Exclude<ServerMessage, { type: 'result' | 'error' }>;
