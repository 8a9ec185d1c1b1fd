import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { RuleMatch } from '../../shared/features/approvals/rule';
import { toFailure } from '../../shared/protocol/errors';
import { nullIfMissing } from '../foundation/files/files';
import { readUserText } from '../foundation/files/user-text';

const MAX_BYTES = 1_000_000;

/** What an entry allows, or why no rule can stand for it. A `line` is still to be read as a shell would. */
export type Allowance = RuleMatch | { kind: 'line'; line: string; prefix: boolean } | { kind: 'none'; why: string };

/** What an entry denies or asks about. It may take in more than the entry does, and never less. */
export type Restriction =
  /** A `*` stands for any text, and a last ` *` also for none. */
  | { kind: 'command'; glob: string }
  /** `glob` starts at the absolute path `folder`. With an empty one, it is that path and all in it. */
  | { kind: 'files'; access: 'read' | 'edit'; folder: string; glob: string }
  /** In these two, a `*` stands for any text. */
  | { kind: 'fetch'; domain: string }
  | { kind: 'mcp'; server: string; tool: string };

export interface Entries {
  allowed: { entry: string; allowance: Allowance }[];
  restricted: { entry: string; restriction: Restriction }[];
}

/** One file of an agent's own permissions. */
export interface AllowList extends Entries {
  path: string;
  /** A `local` file lies in the project, and is meant to stay out of its repository. */
  scope: 'user' | 'project' | 'local';
  /** Why it could not be read. What it restricts is then unknown. */
  failure?: string;
}

/** Gives none for a file that is not there. */
export async function readAllowList(
  path: string,
  scope: AllowList['scope'],
  parse: (text: string) => Entries,
): Promise<AllowList[]> {
  try {
    const found = await stat(path).catch(nullIfMissing);
    if (!found) return [];
    // A repository may hold a link to a device, which would never end.
    if (!found.isFile() || found.size > MAX_BYTES) throw new Error('It is not a plain file of at most 1 MB.');
    return [{ path, scope, ...parse(await readUserText(path, 'It')) }];
  } catch (error) {
    return [{ path, scope, allowed: [], restricted: [], failure: toFailure(error).message }];
  }
}

export async function filesIn(folder: string, ending: string): Promise<string[]> {
  const names = (await readdir(folder).catch(nullIfMissing)) ?? [];
  return names.flatMap((name) => (name.endsWith(ending) ? join(folder, name) : [])).sort();
}
