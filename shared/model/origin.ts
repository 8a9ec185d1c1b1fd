import { z } from 'zod';

/** Who caused something. `cockpit` is Wheelhouse itself: what it observed, or did by a rule or a goal's loop. */
export const Origin = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('operator') }),
  z.object({ kind: z.literal('cockpit') }),
  z.object({ kind: z.literal('agent'), sessionId: z.string() }),
  z.object({ kind: z.literal('integration'), id: z.string(), name: z.string() }),
]);
export type Origin = z.infer<typeof Origin>;

export const COCKPIT: Origin = { kind: 'cockpit' };
