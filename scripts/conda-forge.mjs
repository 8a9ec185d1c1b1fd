import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, findProgram, run } from './shell.mjs';

/**
 * Installs a version of a package into the cache, unless it is there.
 * @param {string} name
 * @param {string} version
 * @param {string} program
 * @returns {string} The path of that program of it.
 */
export function fromCondaForge(name, version, program) {
  const home = join(CACHE, `${name}-${version}`);
  const path = join(home, 'bin', program);
  const create = ['micromamba', 'create', '--yes', '--quiet', '--override-channels', '--channel=conda-forge'];
  if (!existsSync(path)) run([...create, `--prefix=${home}`, `${name}=${version}`]);
  return path;
}

/**
 * A Node that is new enough for Qwen Code and Pi.
 * @returns {string | null} Null when this one is too old, and there is no micromamba to get another.
 */
export function newerNode() {
  if (process.versions.node.localeCompare('22.19', 'en', { numeric: true }) >= 0) return process.execPath;
  return findProgram('micromamba') ? fromCondaForge('nodejs', '22', 'node') : null;
}
