import { fromCondaForge } from './conda-forge.mjs';
import { findProgram } from './shell.mjs';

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
  return VERSIONS.map((version) => fromCondaForge('tmux', version, 'tmux'));
}
