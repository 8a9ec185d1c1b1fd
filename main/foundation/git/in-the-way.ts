import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git';
import { literal, nulTerminated } from './objects';
import { unmergedIn } from './unfinished';

const ABSENT = '000000';
const SUBMODULE = '160000';

const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

export async function existing(git: Git, paths: string[], within = ''): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => lstat(join(git.cwd, path, within)).catch(() => null)));
  return paths.filter((_path, index) => found[index]);
}

/** The untracked files, ignored or not, that are at these paths, within them, or in place of one of their folders. */
export async function untrackedAt(git: Git, paths: string[]): Promise<string[]> {
  const taken = await existing(git, paths);
  for (const folder of new Set(paths.flatMap(foldersOf)))
    if ((await lstat(join(git.cwd, folder)).catch(() => null))?.isDirectory() === false) taken.push(folder);
  return taken.length > 0 ? git.list('ls-files', '-z', '--others', '--', ...taken.map(literal)) : [];
}

/** Also the edits that `git status` was told to overlook, by `--skip-worktree` or `--assume-unchanged`. */
export async function uncommittedIn(checkout: Git, untracked?: 'no'): Promise<string[]> {
  const overlooked: string[] = [];
  for (const entry of await checkout.list('ls-files', '-v', '-z'))
    if (/^[Sa-z]/.test(entry) && (await lstat(join(checkout.cwd, entry.slice(2))).catch(() => null)))
      overlooked.push(entry.slice(2));
  if (overlooked.length === 0) return checkout.uncommitted(untracked);
  return checkout.withScratchIndex('discard', async (scratch) => {
    for (const flag of ['--no-skip-worktree', '--no-assume-unchanged'])
      await scratch.run(['update-index', flag, '-z', '--stdin'], nulTerminated(overlooked));
    return scratch.uncommitted(untracked);
  });
}

/** Each path that differs, with its mode on both sides. */
async function changesBetween(
  git: Git,
  from: string,
  to: string,
): Promise<{ path: string; was: string; is: string }[]> {
  const raw = await git.run(['diff-tree', '-r', '-z', '--raw', '--ignore-submodules=none', from, to]);
  return [...raw.matchAll(/:(\d+) (\d+) [^\0]*\0([^\0]*)\0/g)].map(([, was = '', is = '', path = '']) => ({
    path,
    was,
    is,
  }));
}

const stagedAgainst = async (git: Git, tree: string): Promise<Set<string>> =>
  new Set(await git.list('diff-index', '--cached', '-z', '--name-only', '--ignore-submodules=none', tree, '--'));

/**
 * The uncommitted work that keeps a checkout from being fast-forwarded to `commit`. Git's own check is not enough: it
 * brings back a file that was deleted, and empties a submodule's folder to make room for a file.
 */
export async function inTheWayOf(git: Git, commit: string): Promise<string[]> {
  const head = (await git.commitOf('HEAD')) ?? (await git.run(['mktree'], ''));
  const [changes, staged, unlikeCommit, edited, unmerged] = await Promise.all([
    changesBetween(git, head, commit),
    stagedAgainst(git, head),
    stagedAgainst(git, commit),
    uncommittedIn(git, 'no'),
    unmergedIn(git),
  ]);
  const pathsWhere = (holds: (change: (typeof changes)[number]) => boolean): string[] =>
    changes.filter(holds).map(({ path }) => path);
  // Git leaves alone what is staged just as the commit has it, so a fast-forward that was cut off can be repeated.
  const written = new Set(pathsWhere(({ path }) => unlikeCommit.has(path)));
  const folders = new Set([...written].flatMap(foldersOf));
  const isWritten = (path: string): boolean =>
    folders.has(path) || [path, ...foldersOf(path)].some((each) => written.has(each));

  const removed = pathsWhere(({ is }) => is === ABSENT);
  const stillThere = new Set(await existing(git, removed));
  const harmless = new Set([
    ...removed.filter((path) => !stillThere.has(path)),
    ...pathsWhere(({ was }) => was === SUBMODULE),
  ]);
  const edits = [...staged, ...edited.filter((path) => !harmless.has(path))];
  const replacedSubmodules = pathsWhere(
    ({ path, was, is }) => was === SUBMODULE && is !== SUBMODULE && (is !== ABSENT || folders.has(path)),
  );
  const notInIndex = pathsWhere(({ path, was }) => was === ABSENT || staged.has(path));
  const files = [
    ...unmerged,
    ...edits.filter((path) => unlikeCommit.has(path) && isWritten(path)),
    ...(await existing(git, replacedSubmodules, '.git')),
    ...(await untrackedAt(git, notInIndex)),
  ];
  return [...new Set(files)].sort();
}
