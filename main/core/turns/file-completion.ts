import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { Git } from '../../foundation/git/git';
import type { Environment } from '../../platform/run';

const OFFERED = 20;

/** Lower is better, and null is no match. A file's own name counts for more than its folders. */
function rank(path: string, wanted: string): number | null {
  const name = posix.basename(path);
  if (path.includes(wanted))
    return name.startsWith(wanted) || path.startsWith(wanted) ? 0 : name.includes(wanted) ? 1 : 2;
  let from = 0;
  for (const letter of wanted) if ((from = path.indexOf(letter, from) + 1) === 0) return null;
  return 3;
}

export function bestMatches(paths: string[], text: string): string[] {
  const wanted = text.toLowerCase();
  const matches: { path: string; rank: number }[] = [];
  for (const path of paths) {
    const found = rank(path.toLowerCase(), wanted);
    if (found !== null) matches.push({ path, rank: found });
  }
  matches.sort((a, b) => a.rank - b.rank || a.path.length - b.path.length);
  return matches.slice(0, OFFERED).map(({ path }) => path);
}

/** In a repository, among all that git does not ignore. Elsewhere, in the one folder that the text names. */
export async function completeFile(cwd: string, text: string, environment: Environment): Promise<string[]> {
  const git = new Git(cwd, environment);
  if (await git.isInRepository())
    return bestMatches(
      await git.list('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate'),
      text,
    );
  const folder = text.slice(0, text.lastIndexOf('/') + 1);
  const entries = await readdir(join(cwd, folder), { withFileTypes: true }).catch(() => []);
  return bestMatches(
    entries.map((entry) => `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`),
    text,
  );
}
