import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { LaunchRequest } from '../adapter';
import { takeFlags, type Flag, type Flags } from '../flags';
import { modeName, modeSettings } from './modes';
import { readLayers } from './settings';

const AUTO_REVIEW = '--approve-for-me';
/** Flags that are short for settings, which are all that a server takes. */
const SETTING_FLAGS: Flags = {
  '-c': 'value',
  '--config': 'value',
  '--enable': 'value',
  '--disable': 'value',
  '-s': 'value',
  '--sandbox': 'value',
  '-a': 'value',
  '--ask-for-approval': 'value',
  '--dangerously-bypass-approvals-and-sandbox': 'switch',
  '--yolo': 'switch',
};
const SANDBOX_KEYS = ['sandbox_mode', 'default_permissions'];
const WRITABLE_ROOTS = 'sandbox_workspace_write.writable_roots';
const PERMISSION_KEY = /^(approval_policy|approvals_reviewer|sandbox_\w+|default_permissions|permissions)(\.|$)/;

export const keyOf = (setting: string): string => setting.split('=', 1).join('').trim();

function settingsFor({ name, value = '' }: Flag): string[] {
  if (name === '-c' || name === '--config') return [value];
  if (name === '--enable' || name === '--disable') return [`features.${value}=${name === '--enable'}`];
  if (name === '-s' || name === '--sandbox') return [`sandbox_mode="${value}"`];
  if (name === '-a' || name === '--ask-for-approval') return [`approval_policy="${value}"`];
  return ['approval_policy="never"', 'sandbox_mode="danger-full-access"'];
}

export const isPermission = (setting: string): boolean => PERMISSION_KEY.test(keyOf(setting));
export const asFlags = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

export const settingsIn = (args: string[]): string[] => takeFlags(args, SETTING_FLAGS).taken.flatMap(settingsFor);

const Permissions = z.object({ approval_policy: z.unknown().optional(), sandbox_mode: z.string().optional() });
const Roots = z.object({ sandbox_workspace_write: z.object({ writable_roots: z.array(z.string()) }) });

export async function modeInArguments(args: string[], configHome: string): Promise<string | null> {
  const layers = await readLayers([profileFile(args, configHome)], settingsIn(args), Permissions);
  const { approval_policy, sandbox_mode } = layers.reduce((all, layer) => ({ ...all, ...layer }), {});
  return (
    modeName(approval_policy, sandbox_mode ?? (args.includes(AUTO_REVIEW) ? 'workspace-write' : undefined)) ?? null
  );
}

/** `--add-dir` adds to the user's own folders, where the setting that stands for it would replace them. */
async function withOwnRoots(added: string[], args: string[], configHome: string): Promise<string[]> {
  const layers = await readLayers(settingsFiles(args, configHome), settingsIn(args), Roots);
  return [...(layers.at(-1)?.sandbox_workspace_write.writable_roots ?? []), ...added];
}

/** A profile's arguments as `key=value` settings and the rest. A chosen mode replaces what they say about the same. */
export async function splitArguments(
  args: string[],
  { mode, cwd, configHome }: LaunchRequest,
): Promise<{ settings: string[]; rest: string[] }> {
  const given = takeFlags(args, SETTING_FLAGS);
  const folders = takeFlags(given.rest, { '--add-dir': 'value' });
  const roots = folders.taken.map(({ value = '' }) => resolve(cwd, value));
  const chosen = modeSettings(mode);
  return {
    settings: [
      ...given.taken.flatMap(settingsFor).filter((setting) => !clashesWith(chosen.map(keyOf), keyOf(setting))),
      ...(roots.length > 0 ? [`${WRITABLE_ROOTS}=${JSON.stringify(await withOwnRoots(roots, args, configHome))}`] : []),
      ...chosen,
    ],
    rest: mode === null ? folders.rest : takeFlags(folders.rest, { [AUTO_REVIEW]: 'switch' }).rest,
  };
}

/** The fields of a `thread/start` request that would override settings with these keys. */
export function fieldsOverriding(keys: string[]): string[] {
  return [
    ...(keys.includes('approval_policy') ? ['approvalPolicy'] : []),
    ...(keys.includes('approvals_reviewer') ? ['approvalsReviewer'] : []),
    ...(keys.some((key) => SANDBOX_KEYS.includes(key)) ? ['sandbox', 'permissions'] : []),
  ];
}

/** Whether a setting with that key would replace one of these, or be refused beside it. */
export const clashesWith = (keys: string[], key: string): boolean =>
  keys.some((each) => each === key || [each, key].every((one) => SANDBOX_KEYS.includes(one)));

/** The settings file that `--profile` lays over the user's own. */
export function profileFile(args: string[], configHome: string): string | undefined {
  const name = takeFlags(args, { '-p': 'value', '--profile': 'value' }).taken.at(-1)?.value;
  return name && join(configHome, `${name}.config.toml`);
}

export const settingsFiles = (args: string[], configHome: string): (string | undefined)[] => [
  join(configHome, 'config.toml'),
  profileFile(args, configHome),
];

/** The fields of a provider that hold no secret, and so may stand in arguments. */
const PublicProvider = z
  .object({ name: z.string(), base_url: z.string(), wire_api: z.string(), requires_openai_auth: z.boolean() })
  .partial();
const Providers = z.object({
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), PublicProvider).default({}),
});

/**
 * A server takes no `--profile`, and without the profile's provider it would ask for a login that is not needed.
 * The proxy gives each thread the provider's other fields.
 */
export async function providerSettings(profile: string): Promise<string[]> {
  const [layer] = await readLayers([profile], [], Providers);
  const fields = Object.entries(layer?.model_providers ?? {}).flatMap(([id, provider]) =>
    Object.entries(provider).map(([name, value]) => `model_providers.${id}.${name}=${JSON.stringify(value)}`),
  );
  return [...fields, ...(layer?.model_provider ? [`model_provider=${JSON.stringify(layer.model_provider)}`] : [])];
}
