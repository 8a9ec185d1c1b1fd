import * as z from 'zod';
import { MemberId, type SessionId } from './ids';

/** A paired device under the name that it had then, since it may be revoked later. */
export const NamedDevice = z.object({ id: z.string().max(200), name: z.string().max(200) });
export type NamedDevice = z.infer<typeof NamedDevice>;

/** Who caused something. `cockpit` is Wheelhouse itself: what it observed, or did by a rule or a goal's loop. */
export const Origin = z.discriminatedUnion('kind', [
  /** With `device`, the operator on a paired device. The dispatcher has then already applied that device's limits. */
  z.object({ kind: z.literal('operator'), device: NamedDevice.optional() }),
  z.object({ kind: z.literal('cockpit') }),
  z.object({ kind: z.literal('agent'), sessionId: MemberId }),
  z.object({ kind: z.literal('integration'), id: z.string(), name: z.string() }),
]);
export type Origin = z.infer<typeof Origin>;

export const COCKPIT: Origin = { kind: 'cockpit' };

export const deviceOf = (origin: Origin): NamedDevice | null => (origin.kind === 'operator' && origin.device) || null;

export type Caller = Exclude<Origin, { kind: 'cockpit' }>;

export const isSentBy = ({ sender }: { sender?: Origin | null }, caller: Caller): boolean =>
  sender?.kind === 'integration' && caller.kind === 'integration' && sender.id === caller.id;

/** The session that calls; null for anyone else. */
export const sessionIdOf = (caller: Caller): SessionId | null => (caller.kind === 'agent' ? caller.sessionId : null);

export function speaker(origin: Origin | null): string {
  if (origin?.kind === 'operator' && origin.device) return `operator on ${origin.device.name}`;
  return origin?.kind === 'integration' ? origin.name : (origin?.kind ?? 'cockpit');
}
