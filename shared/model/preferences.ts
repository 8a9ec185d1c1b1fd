import { z } from 'zod';

export const MAX_PANELS = 6;

export const Layout = z.object({
  /** Session ids, left to right. */
  panels: z.array(z.string().max(100)).max(MAX_PANELS),
  /** Each panel's share of the stage, in percent, in the same order. */
  sizes: z.array(z.number().min(0).max(100)).max(MAX_PANELS),
  focused: z.string().max(100).nullable(),
});
export type Layout = z.infer<typeof Layout>;

export const Preferences = z.object({
  theme: z.enum(['system', 'light', 'dark']).describe('Colours of the window'),
  launchAgent: z.string().max(100).nullable().describe('The agent that the new-session dialog preselects'),
  launchMode: z.enum(['ask', 'own']).describe('The permission choice that the new-session dialog preselects'),
  reapIdleMinutes: z
    .number()
    .min(0)
    .max(100_000)
    .describe('Stop resumable sessions that have been idle this long; 0 never does'),
  layout: Layout,
});
export type Preferences = z.infer<typeof Preferences>;

export const DEFAULT_PREFERENCES: Preferences = {
  theme: 'system',
  launchAgent: null,
  launchMode: 'ask',
  reapIdleMinutes: 0,
  layout: { panels: [], sizes: [], focused: null },
};
