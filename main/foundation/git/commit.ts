import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from './git';
import { literal, nulTerminated, setEntries, treeChanges, type TreeEntry } from './objects';
import { takeSnapshot, type Snapshot } from './snapshot';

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
  const entryOf = ({ path, committed }: (typeof files)[number]): TreeEntry | null =>
    isChosen({ path }) && changed.has(path) ? (selection?.get(path) ?? changed.get(path) ?? null) : committed;
  const unheld = skipped.filter((each) => each.why !== 'repository' && isChosen(each)).map(({ path }) => path);

  const isCommitted = await git.withScratchIndex('keep', async (scratch) => {
    await setEntries(
      scratch,
      files.map((file) => [file.path, entryOf(file)]),
    );
    if (unheld.length > 0) await withPaths(scratch, ['add', '--all'], unheld);
    if (!isMerging && (await scratch.runExpecting(['diff', '--cached', '--quiet'], [1])).code === 0) return false;
    if ((await git.commitOf('HEAD')) !== head)
      throw new CockpitError('CHANGES_CHANGED', 'Another commit was made meanwhile. Look at the changes again first.');
    await scratch.run(['commit', '--quiet', '--cleanup=whitespace', `--message=${message.replaceAll('\0', '')}`]);
    return true;
  });
  if (!isCommitted && repositories.length > 0)
    throw new CockpitError(
      'NESTED_REPOSITORY',
      `The changes are inside a submodule. Commit them there: ${listed(repositories)}`,
    );
  if (!isCommitted) return null;
  if (!selection) await git.run(['reset', '--quiet']);
  else {
    // A hook may have added files of its own.
    const committed = (await treeChanges(git, head ?? 'HEAD', 'HEAD')).map(({ path }) => path);
    await withPaths(git, ['reset', '--quiet'], [...new Set([...committed, ...selection.keys()])]);
  }
  return git.commitOf('HEAD');
}

export const commitAll = async (git: Git, message: string): Promise<string | null> =>
  commitSnapshot(git, await takeSnapshot(git), message);
