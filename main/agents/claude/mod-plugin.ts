import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing, replaceFile } from '../../foundation/files/files';
import { MOD_NAME } from './mod-name';

/**
 * Writes our mod as a plugin for `--plugin-dir`, and gives its folder. It is apart from the hooks, so that a Claude Code
 * that cannot load it still has those.
 */
export async function writeModPlugin({ bin }: DataFolder): Promise<string> {
  const plugin = join(bin, 'claude-mod');
  const manifest = { name: MOD_NAME, description: 'Lets your Wheelhouse rules answer without a dialog.' };
  const files = {
    'hooks/mod.mjs': await readFile(join(bin, 'claude-mod.mjs'), 'utf8'),
    'hooks/hooks.json': JSON.stringify({ hooks: {}, modules: ['./mod.mjs'] }),
    '.claude-plugin/plugin.json': JSON.stringify(manifest),
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(plugin, name);
    // Running agents load a mod again when its files are written.
    if ((await readFile(path, 'utf8').catch(nullIfMissing)) === text) continue;
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await replaceFile(path, text);
  }
  return plugin;
}
