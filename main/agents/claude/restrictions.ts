// The settings of a user or an administrator that turn off, or refuse, what we add to Claude Code.
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { parseJson, readJsonFile } from '../../foundation/files/files';
import { filesIn } from '../allow-list';
import type { LaunchRequest } from '../adapter';
import { takeFlags } from '../flags';
import type { Missing } from '../launch';

/** Where an administrator's settings are, on each system. */
const MANAGED_FOLDERS = ['/etc/claude-code', '/Library/Application Support/ClaudeCode', '/Program Files/ClaudeCode'];

export async function managedFiles(): Promise<string[]> {
  const inFolder = async (folder: string): Promise<string[]> => [
    join(folder, 'managed-settings.json'),
    ...(await filesIn(join(folder, 'managed-settings.d'), '.json')),
  ];
  return (await Promise.all(MANAGED_FOLDERS.map(inFolder))).flat();
}

/** The user's and the project's, weakest first. */
export const settingsFiles = (cwd: string, configHome: string): string[] => [
  join(configHome, 'settings.json'),
  join(cwd, '.claude', 'settings.json'),
  join(cwd, '.claude', 'settings.local.json'),
];

const Settings = z
  .object({ disableAllHooks: z.boolean(), allowManagedHooksOnly: z.boolean(), disableSideloadFlags: z.boolean() })
  .partial();
type Settings = z.infer<typeof Settings>;

async function merged(layers: (Promise<Settings | null> | Settings | null)[]): Promise<Settings> {
  const read = await Promise.all(layers.map((layer) => Promise.resolve(layer).catch(() => null)));
  return read.reduce<Settings>((all, layer) => ({ ...all, ...layer }), {});
}

/** What Claude Code would ignore, or refuse to start with. */
export async function missingIn(
  args: string[],
  { cwd, configHome }: Pick<LaunchRequest, 'cwd' | 'configHome'>,
): Promise<Missing> {
  const read = (path: string): Promise<Settings | null> => readJsonFile(path, Settings);
  const given = takeFlags(args, { '--settings': 'value' }).taken.at(-1)?.value;
  const [own, managed, serverLists] = await Promise.all([
    merged([
      ...settingsFiles(cwd, configHome).map(read),
      given ? (parseJson(given, Settings) ?? read(resolve(cwd, given))) : null,
    ]),
    // The last is Claude Code's copy of the settings that an organization's server gives it.
    merged([...(await managedFiles().catch(() => [])), join(configHome, 'remote-settings.json')].map(read)),
    Promise.all(MANAGED_FOLDERS.map((folder) => filesIn(folder, 'managed-mcp.json').catch(() => []))),
  ]);
  if (managed.disableSideloadFlags) return { hooks: 'disableSideloadFlags', tools: 'disableSideloadFlags' };
  const hasNoHooks = managed.disableAllHooks ?? own.disableAllHooks;
  return {
    hooks: hasNoHooks ? 'disableAllHooks' : managed.allowManagedHooksOnly ? 'allowManagedHooksOnly' : undefined,
    tools: serverLists.flat().length > 0 ? 'managed-mcp.json' : undefined,
  };
}
