import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, findProgram, run } from './shell.mjs';

/** Versions differ in how they capture a screen and in how wide they take emoji to be. Debian 12's own is 3.3a. */
const VERSIONS = ['3.4', '3.6a'];

/**
 * conda-forge's builds, which terminals are compared with besides the installed tmux.
 * @returns {string[]}
 */
export function tmuxVersions() {
  if (!findProgram('micromamba')) {
    console.log(`Without micromamba, terminals are compared with the installed tmux only.`);
    return [];
  }
  return VERSIONS.map((version) => {
    const home = join(CACHE, `tmux-${version}`);
    const program = join(home, 'bin', 'tmux');
    const create = ['micromamba', 'create', '--yes', '--quiet', '--override-channels', '--channel=conda-forge'];
    if (!existsSync(program)) run([...create, `--prefix=${home}`, `tmux=${version}`]);
    return program;
  });
}
