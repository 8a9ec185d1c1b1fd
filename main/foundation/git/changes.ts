import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from './git';

const MAX_FILES = 5_000;
const MAX_LINES_OF_FILE = 5_000;
const MAX_LINES = 50_000;
// The user's settings must not change the format, or run their converters.
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-relative', '--submodule=short', '-M'];
const SETTINGS = ['core.bigFileThreshold=1m', 'diff.suppressBlankEmpty=false'];

/** Reads the output of `git diff --raw --numstat -z`: every file's status, then every file's counts. */
function parseSummary(output: string): ChangedFile[] {
  const words = output.split('\0').values();
  const next = (): string => words.next().value ?? '';
  const files: ChangedFile[] = [];
  let word = next();
  for (; word.startsWith(':'); word = next()) {
    const status = word.split(' ').at(-1)?.[0];
    const movedFrom = status === 'R' ? next() : null;
    const change = status === 'A' ? 'create' : status === 'D' ? 'delete' : 'edit';
    files.push({ path: next(), movedFrom, change, added: 0, removed: 0, diff: [] });
  }
  for (const file of files) {
    const [added, removed] = word.split('\t');
    if (added === '-') file.diff = null;
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
    // A move repeats its two paths.
    for (let left = file.movedFrom === null ? 1 : 3; left > 0; left--) word = next();
  }
  return files;
}

/** Each file's hunks. A file that became a link has two patches under one heading. */
function parsePatch(patch: string): string[][] {
  const diffs = new Map<string, string[]>();
  for (const part of patch ? patch.split(/\n(?=diff --git )/) : []) {
    const [heading = '', ...lines] = part.split('\n');
    const start = lines.findIndex((line) => line.startsWith('@@'));
    diffs.set(heading, [...(diffs.get(heading) ?? []), ...(start < 0 ? [] : lines.slice(start))]);
  }
  return [...diffs.values()];
}

/** What differs between two commits, or between one and `--cached`. */
export async function changedFiles(plain: Git, ...range: string[]): Promise<ChangedFile[]> {
  const git = plain.with(...SETTINGS);
  const files = parseSummary(await git.run([...DIFF, '--raw', '--numstat', '-z', ...range, '--']));
  if (files.length > MAX_FILES) {
    const advice = 'If they are generated, add their folder to .gitignore.';
    throw new CockpitError('TOO_LARGE', `${files.length} files have changed, and ${MAX_FILES} can be shown. ${advice}`);
  }
  let room = MAX_LINES;
  const tooLong = files.filter(({ added, removed }) => {
    const fits = added + removed <= Math.min(MAX_LINES_OF_FILE, room);
    if (fits) room -= added + removed;
    return !fits;
  });
  const leftOut = tooLong.flatMap(({ path, movedFrom }) => [path, movedFrom ?? path]);
  const exclusions = [...new Set(leftOut)].map((path) => `:(exclude,literal)${path}`);
  const diffs = parsePatch(await git.run([...DIFF, '-U3', ...range, '--', '.', ...exclusions])).values();
  return files.map((file) => {
    const diff = tooLong.includes(file) ? null : (diffs.next().value ?? []);
    return { ...file, diff: file.diff && diff };
  });
}

/** Lets `look` see the checkout with every change staged, untracked files too: a snapshot while an agent writes. */
export function withAllStaged<Result>(git: Git, look: (staged: Git) => Promise<Result>): Promise<Result> {
  return git.withScratchIndex('discard', async (staged) => {
    // What cannot be staged, such as an empty repository, is left out.
    await staged.runExpecting(['add', '--all', '--ignore-errors'], [1]);
    return look(staged);
  });
}

/**
 * Commits all changes and gives the new commit, or null if there were none. `check` sees them staged, and may throw.
 * A failure leaves the index as it was.
 */
export async function commitAll(
  git: Git,
  message: string,
  check?: (staged: Git) => Promise<unknown>,
): Promise<string | null> {
  const conflicts = await git.list('diff', '--name-only', '-z', '--diff-filter=U');
  if (conflicts.length > 0)
    throw new CockpitError('MERGE_CONFLICT', `Resolve and stage these files first: ${conflicts.join(', ')}`, {
      conflicts,
    });
  const [files, isMerging] = [await git.uncommitted(), await git.commitOf('MERGE_HEAD')];
  if (files.length === 0 && !isMerging) return null;
  // Git would commit a pointer to it, and none of its files.
  const nested = files.find((path) => path.endsWith('/'));
  if (nested)
    throw new CockpitError(
      'NESTED_REPOSITORY',
      `${nested} is a repository of its own. Remove its .git, ignore it, or add it as a submodule.`,
    );
  await git.withScratchIndex('keep', async (scratch) => {
    await scratch.run(['add', '--all']);
    await check?.(scratch);
    if (!isMerging && (await scratch.runExpecting(['diff', '--cached', '--quiet'], [1])).code === 0)
      throw new CockpitError(
        'NESTED_REPOSITORY',
        `The changes are inside a submodule. Commit them there: ${files.join(', ')}`,
      );
    await scratch.run(['commit', '--quiet', '--cleanup=whitespace', `--message=${message.replaceAll('\0', '')}`]);
  });
  await git.run(['reset', '--quiet']);
  return git.commitOf('HEAD');
}
