import { mkdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { CockpitError } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing, replaceFile } from '../../foundation/files/files';
import { parseUserJson, readUserText } from '../../foundation/files/user-text';
import { platform } from '../../platform/platform';
import type { UserHooks } from '../adapter';

// 23 days, just inside what a JavaScript timer can hold: a card should wait as long as the agent does.
const REQUEST_TIMEOUT_SECONDS = 2_000_000;

type HookCommand = Entry['hooks'][number];

const hookCommand = ({ launcher }: DataFolder, ...flags: string[]): HookCommand =>
  platform.shell.hookCommand(launcher, ['hook', ...flags]);
const adoptedCommand = (folder: DataFolder): HookCommand => hookCommand(folder, '--adopted');
const entry = (command: HookCommand, options: object): Entry => ({
  hooks: [{ type: 'command', ...command, ...options }],
});
const isSame = (a: HookCommand, b: HookCommand): boolean => isDeepStrictEqual([a.command, a.args], [b.command, b.args]);

/** Writes our hooks as a plugin for `--plugin-dir`, and gives its folder. No hook runs for a call that needs no permission. */
export async function writeHookPlugin(folder: DataFolder, { isTyped = false } = {}): Promise<string> {
  const command = hookCommand(folder, ...(isTyped ? ['--typed'] : []));
  const observer = [entry(command, { async: true })];
  const PermissionRequest = [entry(command, { timeout: REQUEST_TIMEOUT_SECONDS })];
  const manifest = {
    name: 'wheelhouse',
    description: 'Brings this session’s requests to Wheelhouse.',
    hooks: { PermissionRequest, SessionStart: observer, Stop: observer },
  };
  const plugin = join(folder.bin, isTyped ? 'claude-typed-plugin' : 'claude-plugin');
  await mkdir(join(plugin, '.claude-plugin'), { recursive: true, mode: 0o700 });
  await replaceFile(join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify(manifest));
  return plugin;
}

const Entry = z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })) });
type Entry = z.infer<typeof Entry>;
const Settings = z.looseObject({ hooks: z.looseObject({ PermissionRequest: z.array(Entry).optional() }).optional() });
type Settings = z.infer<typeof Settings>;

const settingsFile = (configHome: string): string => join(configHome, 'settings.json');

async function readSettings(file: string): Promise<Settings> {
  try {
    // Strict, since comments would be lost when it is written back.
    const settings = parseUserJson((await readUserText(file, 'It')).trimEnd() || '{}', 'It', { strict: true });
    Settings.parse(settings);
    // As it was written: the parsed copy has its keys in another order.
    return settings as Settings;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {};
    const cause = error instanceof z.ZodError ? 'Its hooks have an unfamiliar shape.' : (error as Error).message;
    throw new CockpitError('SETTINGS_UNREADABLE', `${file} was left untouched. ${cause}`);
  }
}

const hasOurs = ({ hooks }: Settings, folder: DataFolder): boolean =>
  hooks?.PermissionRequest?.some((each) => each.hooks.some((hook) => isSame(hook, adoptedCommand(folder)))) ?? false;

export const userHooks: UserHooks = {
  file: settingsFile,
  isInstalled: async (configHome, folder) =>
    hasOurs(await readSettings(settingsFile(configHome)).catch(() => ({})), folder),

  async set(installed, configHome, folder) {
    // A symbolic link is followed, so that it survives the write.
    const file = (await realpath(settingsFile(configHome)).catch(nullIfMissing)) ?? settingsFile(configHome);
    const settings = await readSettings(file);
    if (hasOurs(settings, folder) === installed) return;
    const command = adoptedCommand(folder);
    const others = (settings.hooks?.PermissionRequest ?? [])
      .map((each) => ({ ...each, hooks: each.hooks.filter((hook) => !isSame(hook, command)) }))
      .filter((each) => each.hooks.length > 0);
    const entries = installed ? [...others, entry(command, { timeout: REQUEST_TIMEOUT_SECONDS })] : others;
    const hooks = { ...settings.hooks, PermissionRequest: entries.length > 0 ? entries : undefined };
    const changed = { ...settings, hooks: Object.values(hooks).some(Boolean) ? hooks : undefined };
    await mkdir(configHome, { recursive: true });
    await replaceFile(file, `${JSON.stringify(changed, null, 2)}\n`, (await stat(file).catch(nullIfMissing))?.mode);
  },
};
