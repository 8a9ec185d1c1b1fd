import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describeIssues } from '../../../shared/errors';
import type { PluginFile } from '../../../shared/model/agent';
import { readUserText } from '../../system/files';
import { Manifest } from './manifest';

const MAX_MANIFEST_BYTES = 64 * 1024;

async function readManifest(file: string): Promise<Manifest | string[]> {
  try {
    const info = await stat(file);
    if (!info.isFile() || info.size > MAX_MANIFEST_BYTES) return ['A manifest is a file of at most 64 KiB.'];
    const parsed = Manifest.safeParse(JSON.parse(await readUserText(file)));
    return parsed.data ?? describeIssues(parsed.error);
  } catch (error) {
    return [`It is not readable as JSON in UTF-8: ${(error as Error).message}`];
  }
}

/** Every manifest in a folder. One that is invalid, or shares a name with anything else, has errors and is skipped. */
export async function loadManifests(
  folder: string,
  taken: string[],
): Promise<(PluginFile & { manifest: Manifest | null })[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => /^[^.].*\.json$/i.test(name)).sort();
  const owners = new Map(taken.map((name) => [name, 'a built-in agent, a selector or a profile']));
  const plugins = [];
  for (const name of names) {
    const file = join(folder, name);
    const read = await readManifest(file);
    if (Array.isArray(read)) {
      plugins.push({ file, name: null, errors: read, manifest: null });
      continue;
    }
    const own = [read.name, ...read.aliases];
    const errors = own
      .filter((each) => owners.has(each))
      .map((each) => `The name "${each}" is taken by ${owners.get(each)}.`);
    if (errors.length === 0) for (const each of own) owners.set(each, name);
    plugins.push({ file, name: read.name, errors, manifest: errors.length === 0 ? read : null });
  }
  return plugins;
}
