import { isAbsolute, join, relative } from 'node:path';
import { oneLine } from '../../../../shared/lib/text';
import { AGENT_SETTINGS } from '../../../agents/registry';
import { isWithin } from '../../../foundation/files/files';
import { destinationsOf, realLocation, walk } from '../reach';

/** The user's shell runs these when an agent or a job starts, and mise goes on trusting a file that has changed. */
const SHELL_SETTINGS = ['.envrc', '.mise', '.mise.toml', 'mise.toml', 'mise.local.toml'];
const PROTECTED_NAMES = ['.git', ...AGENT_SETTINGS, ...SHELL_SETTINGS];

/** Windows also opens `.git` as `.git.`, `.git::$DATA` and `GIT~1`. */
function isSpellingOf(name: string, given: string): boolean {
  const stem = name.replace(/(?!^)[.][^.]*$/, '').replaceAll('.', '');
  return (
    (given.startsWith(name) && /^[. ]*(:|$)/.test(given.slice(name.length))) || given.startsWith(`${stem.slice(0, 6)}~`)
  );
}

export function hasProtectedName(path: string): boolean {
  const names = path.toLowerCase().split(/[\\/]/);
  return PROTECTED_NAMES.some((name) => {
    const parts = name.toLowerCase().split('/');
    return names.some((_first, start) => parts.every((part, index) => isSpellingOf(part, names[start + index] ?? '')));
  });
}

export const protectedReason = (path: string): string =>
  `${oneLine(path, 200)} belongs to git, or to an agent’s or your shell’s settings`;

export interface Objection {
  path: string;
  isOutside: boolean;
  reason: string;
}

/** Where a rule may let an agent act: one root, less git's and agents' own files. */
export class Scope {
  private constructor(
    readonly root: string,
    private readonly protectedPlaces: string[],
  ) {}

  /** `settingsFolders` are protected wherever they are, and so is whatever a protected name at the root links to. */
  static async of(root: string, settingsFolders: string[]): Promise<Scope> {
    const linked = PROTECTED_NAMES.map(async (name) => {
      const place = await walk(root, name);
      return place === join(root, name) ? [] : place;
    });
    const real = (await Promise.all([...settingsFolders.map(realLocation), ...linked])).flat();
    // A plain shell's "settings folder" is the whole home.
    return new Scope(
      root,
      real.filter((place) => place !== root && isWithin(root, place)),
    );
  }

  /** Why a path is beyond it, or null. `cwd` is a real path. */
  async objectionTo(path: string, cwd: string): Promise<Objection | null> {
    const destinations = await destinationsOf(path, cwd);
    if (!destinations.every((each) => isWithin(this.root, each)))
      return { path, isOutside: true, reason: `${oneLine(path, 200)} leads outside ${this.root}` };
    const spellings = [...(isAbsolute(path) ? [] : [path]), ...destinations.map((each) => relative(this.root, each))];
    const isProtected =
      spellings.some(hasProtectedName) ||
      this.protectedPlaces.some((place) => destinations.some((each) => isWithin(place, each)));
    return isProtected ? { path, isOutside: false, reason: protectedReason(path) } : null;
  }
}
