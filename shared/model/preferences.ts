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

const toggle = (description: string): z.ZodBoolean => z.boolean().meta({ description, cli: 'switch' });

export const Preferences = z.object({
  theme: z.enum(['system', 'light', 'dark']).describe('Colours of the window'),
  launchAgent: z.string().max(100).nullable().describe('The agent that the new-session dialog preselects'),
  launchMode: z.enum(['ask', 'own']).describe('The permission choice that the new-session dialog preselects'),
  reapIdleMinutes: z
    .number()
    .min(0)
    .max(100_000)
    .describe('Stop resumable sessions that have been idle this long; 0 never does'),
  notifications: toggle('Notify when an agent needs you and the window is not in front'),
  sound: toggle('Play a sound when an agent needs you'),
  rulesPaused: toggle('Send every request to the queue, whatever the rules say'),
  layout: Layout,
});
export type Preferences = z.infer<typeof Preferences>;

export const DEFAULT_PREFERENCES: Preferences = {
  theme: 'system',
  launchAgent: null,
  launchMode: 'ask',
  reapIdleMinutes: 0,
  notifications: true,
  sound: false,
  rulesPaused: false,
  layout: { panels: [], sizes: [], focused: null },
};

/** For stored preferences, which lack those that were added since. */
export const StoredPreferences = Preferences.partial().transform((stored): Preferences => ({
  ...DEFAULT_PREFERENCES,
  ...stored,
}));
