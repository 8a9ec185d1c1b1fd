import type { Git } from './git';

const OPENING = '^<{7} ';
const CLOSING = '^>{7} ';

/** The text files that have conflict markers in `after`, and had another number of them in `before`. */
export async function withNewMarkers(git: Git, before: string, after: string): Promise<string[]> {
  const changed = ['-r', '-z', '--name-only', '--find-renames', '--diff-filter=d', '--pickaxe-regex', `-S${OPENING}`];
  const paths = await git.list('diff-tree', ...changed, before, after, '--');
  if (paths.length === 0) return [];
  const both = ['-z', '-l', '-I', '-E', '--full-name', '--no-color', '--all-match', '-e', OPENING, '-e', CLOSING];
  const pathspecs = paths.map((path) => `:(top,literal)${path}`);
  const { output } = await git.runExpecting(['grep', ...both, after, '--', ...pathspecs], [1]);
  return output.split('\0').flatMap((found) => found.slice(after.length + 1) || []);
}
