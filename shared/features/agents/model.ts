import * as z from 'zod';

/** The mode that every agent takes to mean "ask me before acting". */
export const ASK_MODE = 'ask';

export const AGENT_ICONS = [
  'bot',
  'asterisk',
  'hexagon',
  'graduation-cap',
  'terminal',
  'sparkles',
  'wrench',
  'code',
] as const;

export const AgentName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be at most 40 lower-case letters, digits and dashes, starting with a letter');

export const Choice = z.object({ value: z.string(), name: z.string() });
export type Choice = z.infer<typeof Choice>;

/** It goes into a command line and a slash command. */
export const ModelName = z.string().regex(/^\w[\w.:/@[\]+-]{0,199}$/, 'must be a model’s name, with no spaces');

/** `unknown` when it could not be checked. `check-failed` is about a profile's own check. */
export const Health = z.object({
  state: z.enum(['fine', 'missing', 'too-old', 'logged-out', 'check-failed', 'unknown']),
  advice: z.string(),
  checkedAt: z.number(),
});
export type Health = z.infer<typeof Health>;

export const HEALTH_WORDS: Record<Health['state'], string> = {
  fine: 'Fine',
  missing: 'Missing',
  'too-old': 'Too old',
  'logged-out': 'Logged out',
  'check-failed': 'Not ready',
  unknown: 'Could not check',
};

export const hasProblem = (health: Health | null): health is Health =>
  health !== null && health.state !== 'fine' && health.state !== 'unknown';

export const describeHealth = ({ state, advice }: Pick<Health, 'state' | 'advice'>): string =>
  `${HEALTH_WORDS[state]}. ${advice}`.trim();

export const Agent = z.object({
  name: z.string(),
  label: z.string(),
  description: z.string(),
  kind: z.enum(['built-in', 'plugin', 'profile']),
  /** One of `AGENT_ICONS`. */
  icon: z.string(),
  /** Whether our hooks are in its user settings; null when it has no such option. */
  hooksInstalled: z.boolean().nullable(),
  /** Where the program was found, or null when the user's shell does not find it. */
  program: z.string().nullable(),
  /** It is only a base for profiles, each of which names its program. */
  needsProfile: z.boolean(),
  /** False for a plain terminal. */
  takesTurns: z.boolean(),
  installHint: z.string().nullable(),
  /** The agent's own mode names and their labels. Empty when it never asks for permission. */
  modes: z.record(z.string(), z.string()),
  /** The models to offer at a start. Any other that the agent knows works too. */
  models: z.array(Choice),
  /** Whether a message can join a turn that it is working on. */
  canSteer: z.boolean(),
  /** Whether it has a mode that means "ask me before acting". */
  canAsk: z.boolean(),
  /** The mode that its profile sets when none is asked for; null when the agent's own settings decide. */
  ownMode: z.string().nullable(),
  /** Its last health check; null before the first. */
  health: Health.nullable().default(null),
});
export type Agent = z.infer<typeof Agent>;

const Word = z
  .string()
  .max(10_000)
  .regex(/^[^\0]*$/, 'must not hold a NUL character');

/** A way of launching an agent. Its name can be used wherever an agent's can. */
export const Profile = z.object({
  name: AgentName.describe('The profile’s name'),
  agent: z.string().min(1).max(100).describe('The agent that it launches'),
  command: Word.default('').describe('The program, in place of the agent’s usual one'),
  args: z.array(Word).max(100).default([]).meta({ description: 'An argument', flag: 'arg' }),
  env: z
    .array(Word.regex(/^[A-Za-z_]\w*=/, 'must be NAME=value'))
    .max(100)
    .default([])
    .describe('A variable, as NAME=value'),
  configHome: Word.default('').meta({ description: 'The agent’s folder for settings and conversations', cli: 'path' }),
  notes: z.string().max(2_000).default('').describe('What it is good for'),
  mode: z.string().max(100).default('').describe('Its default mode; empty for the agent’s own'),
  check: z.array(Word).max(100).default([]).describe('A word of the command that must succeed before each launch'),
  advice: z.string().max(2_000).default('').describe('What to do when the check fails'),
});
export type Profile = z.infer<typeof Profile>;

export const PluginFile = z.object({ file: z.string(), name: z.string().nullable(), errors: z.array(z.string()) });
export type PluginFile = z.infer<typeof PluginFile>;
