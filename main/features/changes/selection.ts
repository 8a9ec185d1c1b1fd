import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { applyHunks, hunksIn } from '../../../shared/lib/hunks';
import { CockpitError } from '../../../shared/protocol/errors';
import { filesSince, isAtOrUnder } from '../../core/worktrees/shown';
import type { Git } from '../../foundation/git/git';
import { MODES, readBlobs, treeChanges, writeBlobs, type TreeEntry } from '../../foundation/git/objects';
import { MAX_FILE_BYTES, type Snapshot } from '../../foundation/git/snapshot';
import { pathIn } from '../checkpoints/checkouts';

export interface Parts {
  paths?: string[];
  /** Each as `FILE:NUMBER`. */
  hunks?: string[];
}

/** An uncommitted file, of which all or some hunks are chosen. */
export interface Chosen {
  file: ChangedFile;
  /** For a choice of hunks: the file as it is, and what it is with only those hunks and with only the others. */
  split?: Record<'whole' | 'chosen' | 'others', TreeEntry>;
}

const notChanged = (what: string): CockpitError =>
  new CockpitError(
    'NOT_CHANGED',
    `${what} Paths start from the top of the checkout. See: wheelhouse changes show SESSION --scope uncommitted`,
  );

export const pathsOf = ({ path, movedFrom }: ChangedFile): string[] =>
  movedFrom === null ? [path] : [movedFrom, path];

async function splitOf(git: Git, snapshot: Snapshot, listed: ChangedFile, numbers: Set<number>): Promise<Chosen> {
  const head = snapshot.head ?? 'HEAD';
  const file = listed.diff ? listed : ((await filesSince(git, head, snapshot, pathsOf(listed)))[0] ?? listed);
  const hunks = hunksIn(file.diff ?? []);
  const missing = [...numbers].find((number) => number > hunks.length);
  if (missing) throw notChanged(`${file.path} has no hunk ${missing}.`);
  if (numbers.size === hunks.length) return { file };
  const changes = await treeChanges(git, head, snapshot.tree, ...pathsOf(file));
  const [before, whole] = [changes.find((each) => each.before)?.before, changes.find((each) => each.after)?.after];
  if (!before || !whole || [before.mode, whole.mode].some((mode) => mode >= MODES.link))
    throw notChanged(`${file.path} cannot be taken apart. Name it with --path.`);
  const blobs = await readBlobs(git, [before.id, whole.id], MAX_FILE_BYTES);
  const withHunks = (isChosen: boolean): string =>
    applyHunks(
      blobs.get(before.id) ?? '',
      blobs.get(whole.id) ?? '',
      hunks.filter((_hunk, index) => numbers.has(index + 1) === isChosen),
    );
  const [chosen = '', others = ''] = await writeBlobs(git, [withHunks(true), withHunks(false)]);
  return {
    file,
    split: { whole, chosen: { mode: before.mode, id: chosen }, others: { mode: whole.mode, id: others } },
  };
}

/** The uncommitted changes that these paths and hunks name. Either name of a moved file stands for the move. */
export async function choose(git: Git, snapshot: Snapshot, { paths = [], hunks = [] }: Parts): Promise<Chosen[]> {
  const files = await filesSince(git, snapshot.head ?? 'HEAD', snapshot);
  const byPath = new Map(files.flatMap((file) => pathsOf(file).map((path) => [path, file] as const)));
  const whole = new Set<ChangedFile>();
  for (const path of paths.map((given) => pathIn(git, given))) {
    const exact = byPath.get(path);
    const found = exact ? [exact] : files.filter((file) => pathsOf(file).some((each) => isAtOrUnder(each, path)));
    if (found.length === 0) throw notChanged(`${path} has no uncommitted change.`);
    for (const file of found) whole.add(file);
  }
  const numbers = new Map<ChangedFile, Set<number>>();
  for (const name of hunks) {
    const path = pathIn(git, name.slice(0, name.lastIndexOf(':')));
    const file = byPath.get(path);
    if (!file) throw notChanged(`${path} has no uncommitted change.`);
    if (!whole.has(file))
      numbers.set(file, (numbers.get(file) ?? new Set<number>()).add(Number(name.split(':').at(-1))));
  }
  const chosen: Chosen[] = [...whole].map((file) => ({ file }));
  for (const [file, some] of numbers) chosen.push(await splitOf(git, snapshot, file, some));
  return chosen;
}
