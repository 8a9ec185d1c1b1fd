import { constants } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SkipReason } from '../../../shared/features/worktrees/model';
import { isSurelyBefore } from '../files/change-time';
import { nullIfMissing } from '../files/files';
import type { Git } from './git';
import { literal, nulTerminated, removeEntries, toEntry, writeTree, type TreeEntry } from './objects';

export const MAX_FILE_BYTES = 10 * 1024 * 1024;
const MAX_TOTAL_BYTES = 200 * 1024 * 1024;
const MAX_FILES_IN_NEW_FOLDER = 3_000;
/** These are known to be generated, and even listing their files is slow. */
const DEPENDENCY_FOLDERS = ['node_modules', '.venv'];
// Windows allows 32,000 characters in a command line.
const FOLDERS_AT_ONCE = 100;

/** A path in which the files, the index and HEAD do not all agree. */
export interface DirtyPath {
  path: string;
  committed: TreeEntry | null;
  staged: TreeEntry | null;
  state: 'tracked' | 'deleted' | 'untracked' | 'conflicted' | 'dirty-submodule';
}

/** What a snapshot does not hold. A folder's path ends in a slash. */
export interface Skipped {
  path: string;
  why: SkipReason;
  /** Its size and time, which stand in for its content. */
  stamp: string;
}

/** A checkout's files at one moment, but for those that are ignored or skipped. */
export interface Snapshot {
  /** Null before the first commit. */
  head: string | null;
  branch: string;
  tree: string;
  dirty: DirtyPath[];
  skipped: Skipped[];
  /** The changed files that only their owner may read, which a tree cannot say. */
  restricted: string[];
}

export interface EarlierSnapshot {
  snapshot: Snapshot;
  startedAt: number;
}

export interface SnapshotOptions {
  /** Its tree is used again if nothing has changed since. Git must still have that tree. */
  earlier?: EarlierSnapshot;
  /** From now on the files may change. */
  onRead?: () => void;
}

const untracked = (path: string): DirtyPath => ({ path, committed: null, staged: null, state: 'untracked' });

/** Reads one entry of `git status --porcelain=v2`. */
function parseEntry(entry: string): DirtyPath {
  const fields = entry.split(' ');
  const [kind, status = '', submodule = ''] = fields;
  if (kind === '?') return untracked(entry.slice(2));
  if (kind === 'u') {
    const ours = toEntry(fields[4], fields[8]);
    return { path: fields.slice(10).join(' '), committed: ours, staged: ours, state: 'conflicted' };
  }
  return {
    path: fields.slice(8).join(' '),
    committed: toEntry(fields[3], fields[6]),
    staged: toEntry(fields[4], fields[7]),
    state: status.includes('D') ? 'deleted' : /^S.(M|.U)/.test(submodule) ? 'dirty-submodule' : 'tracked',
  };
}

/** Of the files within a new folder, leaves out the folders that make them too many, and lists those instead. */
export function thinOut(folder: string, files: string[], limit = MAX_FILES_IN_NEW_FOLDER): string[] {
  if (files.length <= limit) return files;
  const children = new Map<string, string[]>();
  for (const file of files) {
    const child = file.slice(0, file.indexOf('/', folder.length) + 1) || file;
    const within = children.get(child) ?? [];
    children.set(child, within);
    within.push(file);
  }
  const kept = [...children].flatMap(([child, within]) => thinOut(child, within, limit));
  return kept.length > limit ? [folder] : kept;
}

/** The files in new folders. A folder that is given in their place is a repository, or has too many. */
async function filesIn(git: Git, folders: string[]): Promise<string[]> {
  const isDependencies = (folder: string): boolean => DEPENDENCY_FOLDERS.includes(basename(folder));
  const found = folders.filter(isDependencies);
  const others = folders.filter((folder) => !isDependencies(folder));
  for (let start = 0; start < others.length; start += FOLDERS_AT_ONCE) {
    const some = others.slice(start, start + FOLDERS_AT_ONCE);
    const files = await git.list('ls-files', '-z', '--others', '--exclude-standard', '--', ...some.map(literal));
    for (const folder of some) {
      const within = files.filter((file) => file.startsWith(folder));
      found.push(...thinOut(folder, within));
    }
  }
  return found;
}

async function readStatus(git: Git): Promise<Pick<Snapshot, 'head' | 'branch' | 'dirty'>> {
  const flags = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=normal'];
  const entries = await git.list('status', ...flags);
  const header = (name: string): string =>
    entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2] ?? '';
  const listed = entries.filter((entry) => !entry.startsWith('#')).map(parseEntry);
  const folders = new Set(listed.flatMap(({ path }) => (path.endsWith('/') ? path : [])));
  // Git does not list a new folder that has the name of a tracked file.
  await Promise.all(
    listed.map(async ({ path, state }) => {
      const now = state === 'deleted' && (await lstat(join(git.cwd, path)).catch(() => null));
      if (now && now.isDirectory()) folders.add(`${path}/`);
    }),
  );
  const dirty = new Map<string, DirtyPath>();
  const inFolders = (await filesIn(git, [...folders])).map(untracked);
  for (const entry of [...listed.filter(({ path }) => !folders.has(path)), ...inFolders]) {
    // A file that was only taken out of the index is listed twice.
    const earlier = dirty.get(entry.path);
    dirty.set(entry.path, earlier ? { ...earlier, state: 'tracked' } : entry);
  }
  return {
    head: header('oid') === '(initial)' ? null : header('oid'),
    branch: header('head'),
    dirty: [...dirty.values()],
  };
}

interface Inspected extends DirtyPath {
  size: number;
  stamp: string;
  why?: SkipReason;
  isRestricted?: boolean;
  isFolder?: boolean;
  changedAt?: number;
}

/** Null for a worktree of this repository that lies within the checkout, which has changes of its own. */
async function inspect(root: string, entry: DirtyPath): Promise<Inspected | null> {
  const { path, state } = entry;
  const file = join(root, path);
  // A name that is not UTF-8 has lost its bytes on the way here.
  if (path.includes('\ufffd')) return { ...entry, size: 0, stamp: '', why: 'unreadable' };
  if (state === 'deleted') return { ...entry, size: 0, stamp: '' };
  try {
    const stats = await lstat(file);
    const found = {
      ...entry,
      isRestricted: !(stats.mode & 0o077),
      size: stats.size,
      isFolder: stats.isDirectory(),
      changedAt: stats.ctimeMs,
      stamp: `${stats.size} ${stats.mtimeMs}`,
    };
    if (state === 'dirty-submodule') return { ...found, why: 'repository' };
    if (path.endsWith('/')) {
      const marker = await lstat(join(file, '.git')).catch(nullIfMissing);
      return marker?.isFile() ? null : { ...found, why: marker ? 'repository' : 'folder' };
    }
    if (stats.isFile()) await access(file, constants.R_OK);
    return stats.isFile() || stats.isSymbolicLink() || stats.isDirectory() ? found : { ...found, why: 'unreadable' };
  } catch (error) {
    const isGone = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
    return { ...entry, size: 0, stamp: '', ...(isGone ? { state: 'deleted' } : { why: 'unreadable' }) };
  }
}

/** Whether the same paths differ from the same commit as then, and none of them was written or moved since. */
async function isAsEarlier(
  root: string,
  now: Omit<Snapshot, 'tree'>,
  held: Inspected[],
  { snapshot, startedAt }: EarlierSnapshot,
): Promise<boolean> {
  if (!isDeepStrictEqual({ ...now, tree: snapshot.tree }, snapshot)) return false;
  // A submodule can move to another commit with no sign in these times.
  if (held.some(({ isFolder, changedAt = Infinity }) => isFolder || !isSurelyBefore(changedAt, startedAt)))
    return false;
  // Moving a folder leaves the times of its files as they were.
  const folders = new Set(
    held.flatMap(({ path }) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))),
  );
  const stats = await Promise.all([...folders].map((folder) => lstat(join(root, folder)).catch(() => null)));
  return stats.every((each) => each && isSurelyBefore(each.ctimeMs, startedAt));
}

/** Stages what has changed in `scratch`, which must have an index of its own. The tree is null until it is written. */
async function stageAll(
  scratch: Git,
  earlier?: EarlierSnapshot,
): Promise<Omit<Snapshot, 'tree'> & { tree: string | null }> {
  const { head, branch, dirty } = await readStatus(scratch);
  const all = (await Promise.all(dirty.map((entry) => inspect(scratch.cwd, entry)))).filter((each) => each !== null);
  let room = MAX_TOTAL_BYTES;
  for (const file of all.filter(({ why }) => !why).sort((a, b) => a.size - b.size))
    if ((room -= file.size) < 0 || file.size > MAX_FILE_BYTES) file.why = 'large';

  // A tree cannot hold a conflict, so one that is skipped is left out of it.
  const gone = all.filter(({ state, why }) => (why ? state === 'conflicted' : state === 'deleted'));
  const held = all.filter(({ state, why }) => state === 'dirty-submodule' || (!why && state !== 'deleted'));
  const found = {
    head,
    branch,
    dirty: all.map(({ path, committed, staged, state }) => ({ path, committed, staged, state })),
    skipped: all.flatMap(({ path, why, stamp }) => (why ? { path, why, stamp } : [])),
    restricted: held.flatMap(({ path, isRestricted }) => (isRestricted ? path : [])),
  };
  if (earlier && (await isAsEarlier(scratch.cwd, found, held, earlier))) return earlier.snapshot;
  await removeEntries(
    scratch,
    gone.map(({ path }) => path),
  );
  if (held.length > 0)
    await scratch
      .with('core.safecrlf=false')
      .run(
        ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
        nulTerminated(held.map(({ path }) => path)),
      );
  return { ...found, tree: null };
}

/**
 * Takes a snapshot of the checkout whose top folder `git` is in, at about the cost of `git status`. With `discard`,
 * only the git that `look` is given can read it, and the repository stays as it was.
 */
export function withSnapshot<Result>(
  git: Git,
  objects: 'keep' | 'discard',
  look: (snapshot: Snapshot, git: Git) => Promise<Result> | Result,
  { earlier, onRead }: SnapshotOptions = {},
): Promise<Result> {
  return git.withScratchIndex(objects, async (scratch) => {
    const quiet = scratch.withoutHooks();
    // A file can change in the instant that git reads it.
    const staged = await stageAll(quiet, earlier).catch(() => stageAll(quiet));
    onRead?.();
    const { head, dirty } = staged;
    const tree =
      staged.tree ??
      (await (head && dirty.length === 0 ? quiet.run(['rev-parse', `${head}^{tree}`]) : writeTree(quiet)));
    return look({ ...staged, tree }, quiet);
  });
}

export const takeSnapshot = (git: Git, options?: SnapshotOptions): Promise<Snapshot> =>
  withSnapshot(git, 'keep', (snapshot) => snapshot, options);

export const isCoveredBy = (path: string, skipped: Pick<Skipped, 'path'>[]): boolean =>
  skipped.some((each) => each.path === path || (each.path.endsWith('/') && path.startsWith(each.path)));
