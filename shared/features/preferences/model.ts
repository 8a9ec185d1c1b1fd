import * as z from 'zod';
import { InboxKind } from '../inbox/model';

export const MAX_PANELS = 6;

export const FONT_SIZES = { least: 8, usual: 13, most: 32 };
const TERMINAL_THEMES = ['window', 'light', 'dark', 'solarized-light', 'solarized-dark', 'high-contrast'] as const;

const Shares = z.array(z.number().min(0).max(100)).max(MAX_PANELS);

export const Layout = z.object({
  /** Session ids, column by column from the left, each from the top. */
  panels: z.array(z.string().max(100)).max(MAX_PANELS),
  /** How many panels each column holds; one, where it is not given. */
  stacks: z.array(z.int().min(1).max(MAX_PANELS)).max(MAX_PANELS).default([]),
  /** Each column's share of the stage, in percent. */
  sizes: Shares,
  /** Each panel's share of its column. */
  heights: Shares.default([]),
  focused: z.string().max(100).nullable(),
});
export type Layout = z.infer<typeof Layout>;

export const SIDEBAR_WIDTHS = {
  rail: { least: 200, usual: 232, most: 480 },
  inbox: { least: 296, usual: 312, most: 720 },
};
export type SidebarName = keyof typeof SIDEBAR_WIDTHS;

const sidebar = (name: SidebarName): z.ZodType<{ width: number; collapsed: boolean }> =>
  z.object({ width: z.int().min(SIDEBAR_WIDTHS[name].least).max(SIDEBAR_WIDTHS[name].most), collapsed: z.boolean() });

const toggle = (description: string): z.ZodBoolean => z.boolean().meta({ description, cli: 'switch' });

export const Preferences = z.object({
  theme: z.enum(['system', 'light', 'dark']).describe('Colours of the window'),
  sessionView: z.enum(['terminal', 'conversation']).describe('What opens when you choose an agent’s session'),
  launchWorkspace: z.string().max(200).nullable().describe('The id of the workspace for new work when none is in view'),
  launchAgent: z.string().max(100).nullable().describe('The agent that the new-session dialog preselects'),
  launchMode: z.enum(['ask', 'own']).describe('The permission choice that the new-session dialog preselects'),
  /** The model that the new-session dialog preselects, by agent. */
  launchModels: z.record(z.string().max(100), z.string().max(200)),
  launchWorktree: toggle('Have the new-session dialog preselect a new worktree'),
  reapIdleMinutes: z
    .number()
    .min(0)
    .max(100_000)
    .describe('Stop resumable sessions that have been idle this long; 0 never does'),
  notifications: toggle('Notify when an agent needs you and the window is not in front'),
  sound: toggle('Play a sound when an agent needs you'),
  /** The kinds of inbox item that are not announced or counted. */
  muted: z.array(InboxKind),
  rulesPaused: toggle('Send every request to the inbox, whatever the rules say'),
  starterOffered: z
    .array(z.string().max(200))
    .max(10_000)
    .describe('A workspace, by id, whose inbox no longer offers the starter rules'),
  terminalTheme: z.enum(TERMINAL_THEMES).describe('Colours of the terminals'),
  fontFamily: z.string().trim().max(200).describe('An installed font for the terminals; empty for the bundled one'),
  fontSize: z.int().min(FONT_SIZES.least).max(FONT_SIZES.most).describe('Size of the terminals’ text, in pixels'),
  renderer: z.enum(['auto', 'webgl', 'dom']).describe('How terminals are drawn; auto uses WebGL if a GPU does it'),
  editor: z
    .string()
    .trim()
    .max(1_000)
    .describe('The command that opens files; empty for $VISUAL, $EDITOR or a known one'),
  terminalApp: z
    .string()
    .trim()
    .max(1_000)
    .describe('The command that runs a program in your terminal app, as "alacritty -e"'),
  retentionDays: z.int().min(0).max(36_500).describe('Delete sessions archived and ended this long ago; 0 never does'),
  maxRuns: z.int().min(1).max(100).describe('How many runs may be under way at once'),
  parkRunsMinutes: z
    .number()
    .min(0)
    .max(100_000)
    .describe('Park a run whose request has waited this long; 0 never does'),
  startAtLogin: toggle('Open the desktop app when you log in, so that schedules fire'),
  guide: toggle('Offer the one-minute guide while there is no workspace'),
  /** The keys that differ from the defaults, by action; null for none. */
  shortcuts: z.record(z.string(), z.string().nullable()),
  layout: Layout,
  sidebars: z.object({ rail: sidebar('rail'), inbox: sidebar('inbox') }),
});
export type Preferences = z.infer<typeof Preferences>;

export const DEFAULT_PREFERENCES: Preferences = {
  theme: 'system',
  sessionView: 'terminal',
  launchWorkspace: null,
  launchAgent: null,
  launchMode: 'ask',
  launchModels: {},
  launchWorktree: false,
  reapIdleMinutes: 0,
  notifications: true,
  sound: false,
  muted: [],
  rulesPaused: false,
  starterOffered: [],
  terminalTheme: 'window',
  fontFamily: '',
  fontSize: FONT_SIZES.usual,
  renderer: 'auto',
  editor: '',
  terminalApp: '',
  retentionDays: 0,
  maxRuns: 4,
  parkRunsMinutes: 30,
  startAtLogin: false,
  guide: true,
  shortcuts: {},
  layout: { panels: [], stacks: [], sizes: [], heights: [], focused: null },
  sidebars: {
    rail: { width: SIDEBAR_WIDTHS.rail.usual, collapsed: false },
    inbox: { width: SIDEBAR_WIDTHS.inbox.usual, collapsed: false },
  },
};

/** For stored preferences, which lack those that were added since. */
export const StoredPreferences = Preferences.partial().transform((stored): Preferences => ({
  ...DEFAULT_PREFERENCES,
  ...stored,
}));
