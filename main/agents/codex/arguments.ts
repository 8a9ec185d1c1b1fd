import { join, resolve } from 'node:path';
import { takeFlags, type Flag, type Flags } from '../flags';
import { modeName, modeSettings } from './modes';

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

export function modeInArguments(args: string[]): string | null {
  const settings = takeFlags(args, SETTING_FLAGS).taken.flatMap(settingsFor);
  const valueOf = (key: string): string | undefined =>
    settings.findLast((each) => keyOf(each) === key)?.replace(/^[^=]*=|["'\s]/g, '');
  const sandbox = valueOf('sandbox_mode') ?? (args.includes(AUTO_REVIEW) ? 'workspace-write' : undefined);
  return modeName(valueOf('approval_policy'), sandbox) ?? null;
}

/** A profile's arguments as `key=value` settings and the rest. A chosen mode replaces what they say about the same. */
export function splitArguments(
  args: string[],
  mode: string | null,
  cwd: string,
): { settings: string[]; rest: string[] } {
  const given = takeFlags(args, SETTING_FLAGS);
  const folders = takeFlags(given.rest, { '--add-dir': 'value' });
  const roots = folders.taken.map(({ value = '' }) => resolve(cwd, value));
  const chosen = modeSettings(mode);
  return {
    settings: [
      ...given.taken.flatMap(settingsFor).filter((setting) => !clashesWith(chosen.map(keyOf), keyOf(setting))),
      ...(roots.length > 0 ? [`${WRITABLE_ROOTS}=${JSON.stringify(roots)}`] : []),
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
