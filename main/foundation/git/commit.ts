import { resolve } from 'node:path';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { mayExist } from '../files/files';
import type { Git } from './git';
import {
  isSameEntry,
  literal,
  mergeBytes,
  nulTerminated,
  readBlobs,
  setEntries,
  treeChanges,
  writeBlobs,
  type PathChange,
  type TreeEntry,
} from './objects';
import { isCoveredBy, MAX_FILE_BYTES, takeSnapshot, type Snapshot } from './snapshot';

/** The paths to commit. One with an entry is committed as that, and not as it is in the snapshot. */
export type Selection = Map<string, TreeEntry | undefined>;

export function requireNoConflicts({ dirty }: Snapshot): void {
  const conflicts = dirty.flatMap(({ path, state }) => (state === 'conflicted' ? path : []));
  if (conflicts.length > 0)
    throw new CockpitError('MERGE_CONFLICT', `Resolve and stage these files first: ${listed(conflicts)}`, {
      conflicts,
    });
}

/** Gives a command any number of paths. */
export const withPaths = (git: Git, args: string[], paths: string[]): Promise<string> =>
  git.run([...args, '--pathspec-from-file=-', '--pathspec-file-nul'], nulTerminated(paths.map(literal)));

/** The commit is made from a copy of the index, which a lock would then leave behind it. */
async function requireUnlockedIndex(git: Git): Promise<void> {
  const lock = `${resolve(git.cwd, await git.run(['rev-parse', '--git-path', 'index']))}.lock`;
  if (await mayExist(lock))
    throw new CockpitError(
      'GIT_FAILED',
      `Nothing was committed, since another git command is at work. Try again when it ends. If none runs, remove ${lock}`,
    );
}

/** What was staged of a file, on top of a commit of a part of it. Null if the two touch the same lines. */
async function stagedAfter(git: Git, staged: TreeEntry, { before, after }: PathChange): Promise<TreeEntry | null> {
  if (!before || !after || isSameEntry(staged, before)) return null;
  const ids = [staged.id, before.id, after.id];
  const blobs = await readBlobs(git, ids, MAX_FILE_BYTES);
  const [ours, base, theirs] = ids.map((id) => blobs.get(id));
  if (ours === undefined || base === undefined || theirs === undefined) return null;
  const merged = await mergeBytes(git, ours, base, theirs);
  const [id] = await writeBlobs(git, merged === null ? [] : [merged]);
  return id ? { mode: staged.mode, id } : null;
}

/** Brings the index up to a commit of a selection, and keeps all else that is staged. */
async function updateIndex(git: Git, { head, dirty }: Snapshot, selection: Selection): Promise<void> {
  // A hook may have added files of its own.
  const committed = await treeChanges(git, head ?? 'HEAD', 'HEAD');
  const kept: [string, TreeEntry][] = [];
  for (const change of committed.filter(({ path }) => selection.get(path))) {
    const staged = dirty.find(({ path }) => path === change.path)?.staged;
    const entry = staged && (await stagedAfter(git, staged, change));
    if (entry) kept.push([change.path, entry]);
  }
  await withPaths(git, ['reset', '--quiet'], [...new Set([...committed.map(({ path }) => path), ...selection.keys()])]);
  await setEntries(git, kept);
}

/**
 * Commits a snapshot, or a part of it, and gives the new commit; null if there was nothing to commit. The index
 * changes only for the paths that were committed, and not at all after a failure.
 */
export async function commitSnapshot(
  git: Git,
  snapshot: Snapshot,
  message: string,
  selection?: Selection,
): Promise<string | null> {
  requireNoConflicts(snapshot);
  const { head, tree, dirty, skipped } = snapshot;
  const isChosen = ({ path }: { path: string }): boolean => selection?.has(path) ?? true;
  const isMerging = (await git.commitOf('MERGE_HEAD')) !== null;
  if (isMerging && !dirty.every((each) => isChosen(each) && !selection?.get(each.path)))
    throw new CockpitError('MERGE_CONFLICT', 'A merge is in progress, and is committed whole. Commit every file.');
  // Git would commit a pointer to it, and none of its files.
  const repositories = skipped.filter((each) => each.why === 'repository' && isChosen(each)).map(({ path }) => path);
  const nested = repositories.find((path) => path.endsWith('/'));
  if (nested)
    throw new CockpitError(
      'NESTED_REPOSITORY',
      `${nested} is a repository of its own. Remove its .git, ignore it, or add it as a submodule.`,
    );
  const changed = new Map((await treeChanges(git, head ?? 'HEAD', tree)).map(({ path, after }) => [path, after]));
  const files = dirty.filter(({ path }) => !path.endsWith('/'));
  function entryOf({ path, committed, state }: (typeof files)[number]): TreeEntry | null {
    if (changed.has(path)) return isChosen({ path }) ? (selection?.get(path) ?? changed.get(path) ?? null) : committed;
    // Git reports a file that was added with intent, and then removed, as if it had been committed empty.
    return state === 'deleted' && !isCoveredBy(path, skipped) ? null : committed;
  }
  // Of a file and a folder with one name, the later replaces the earlier.
  const ordered = [...files.filter((file) => !isChosen(file)), ...files.filter(isChosen)];
  const unheld = skipped.filter((each) => each.why !== 'repository' && isChosen(each)).map(({ path }) => path);

  const isCommitted = await git.withScratchIndex('keep', async (scratch) => {
    await setEntries(
      scratch,
      ordered.map((file) => [file.path, entryOf(file)]),
    );
    if (unheld.length > 0) await withPaths(scratch, ['add', '--all'], unheld);
    if (!isMerging && (await scratch.runExpecting(['diff', '--cached', '--quiet'], [1])).code === 0) return false;
    if ((await git.commitOf('HEAD')) !== head)
      throw new CockpitError('CHANGES_CHANGED', 'Another commit was made meanwhile. Look at the changes again first.');
    await requireUnlockedIndex(git);
    await scratch.run(['commit', '--quiet', '--cleanup=whitespace', `--message=${message.replaceAll('\0', '')}`]);
    return true;
  });
  if (!isCommitted && repositories.length > 0)
    throw new CockpitError(
      'NESTED_REPOSITORY',
      `The changes are inside a submodule. Commit them there: ${listed(repositories)}`,
    );
  if (!isCommitted) return null;
  await (selection ? updateIndex(git, snapshot, selection) : git.run(['reset', '--quiet']));
  return git.commitOf('HEAD');
}

export const commitAll = async (git: Git, message: string): Promise<string | null> =>
  commitSnapshot(git, await takeSnapshot(git), message);
