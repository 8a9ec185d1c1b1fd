import { basename } from 'node:path';
import type { PluginFile } from '../../../shared/features/agents/model';
import { readDefinitions } from '../../foundation/files/definitions';
import { Manifest } from '../manifest';

/** Every manifest in a folder. One that is invalid, or shares a name with anything else, has errors and is skipped. */
export async function loadManifests(
  folder: string,
  taken: string[],
): Promise<(PluginFile & { manifest: Manifest | null })[]> {
  const owners = new Map(taken.map((name) => [name, 'a built-in agent, a selector or a profile']));
  return (await readDefinitions(folder, Manifest)).map(({ file, value: manifest, errors: faults }) => {
    if (!manifest) return { file, name: null, errors: faults, manifest };
    const own = [manifest.name, ...manifest.aliases];
    const errors = own
      .filter((each) => owners.has(each))
      .map((each) => `The name "${each}" is taken by ${owners.get(each)}.`);
    if (errors.length === 0) for (const each of own) owners.set(each, basename(file));
    return { file, name: manifest.name, errors, manifest: errors.length === 0 ? manifest : null };
  });
}
