import * as z from 'zod';
import { Turn } from '../../../shared/features/turns/model';

export const TurnRow = Turn.omit({ callback: true }).extend({
  /** The agent's own id for it, from its receipt on. */
  nativeKey: z.string().nullable(),
  /** May hold a credential, so it is never shown. */
  callbackUrl: z.string().nullable(),
  cancelRequestedAt: z.number().nullable(),
  /** When the agent last did anything for it; null while it is being written. */
  quietSince: z.number().nullable(),
});
export type TurnRow = z.infer<typeof TurnRow>;
