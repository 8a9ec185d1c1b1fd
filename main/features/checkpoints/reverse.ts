import { listed } from '../../../shared/lib/text';
import { linesOf } from '../../../shared/lib/hunks';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from '../../foundation/git/git';
import {
  mergeBytes,
  MODES,
  readBlobs,
  type Bytes,
  type PathChange,
  type TreeEntry,
} from '../../foundation/git/objects';
import { MAX_FILE_BYTES } from '../../foundation/git/snapshot';
import {
  aliasesAmong,
  blockedAmong,
  hasSameContent,
  isLink,
  isSameVersion,
  readVersion,
  type FileWrite,
  type Version,
} from './disk';

const EXECUTABLE_BITS = 0o111;

/** A change to take back. */
export interface Piece extends PathChange {
  /** Its blobs are the bytes on disk, and not what git's filters and line-ending rules make of them. */
  isExact?: boolean;
  /** The file becomes `before`, whatever it is now. */
  replaces?: boolean;
}

/** Keeps the permissions that a file has now, but for a change in whether it can be run. */
function mergedMode(ours: Version, after: Version, before: NonNullable<Version>): number {
  if (!ours || isLink(ours) || isLink(before)) return before.mode;
  if (after && !((after.mode ^ before.mode) & EXECUTABLE_BITS)) return ours.mode;
  const readers = (ours.mode & 0o444) >> 2;
  return (ours.mode & ~EXECUTABLE_BITS) | (before.mode & readers);
}

/** `ours` without the change from `before` to `after`, and with every other. Undefined on a conflict. */
export async function without(git: Git, ours: Version, before: Version, after: Version): Promise<Version | undefined> {
  if (hasSameContent(ours, after) || hasSameContent(ours, before))
    return before && { bytes: before.bytes, mode: mergedMode(ours, after, before) };
  if (!ours || !before || !after || [ours, before, after].some(isLink)) return undefined;
  const bytes =
    before.bytes === after.bytes ? ours.bytes : await mergeBytes(git, ours.bytes, after.bytes, before.bytes);
  return bytes === null ? undefined : { bytes, mode: mergedMode(ours, after, before) };
}

/** Gives the versions that these pieces name, as git stores them. Undefined for one that is too large or is gone. */
export async function versionsOf(
  git: Git,
  pieces: PathChange[],
): Promise<(entry: TreeEntry | null) => Version | undefined> {
  const ids = pieces.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());
  const blobs = await readBlobs(git, ids, MAX_FILE_BYTES);
  return (entry) => {
    const bytes = entry && blobs.get(entry.id);
    return entry && (typeof bytes === 'string' ? { mode: entry.mode, bytes } : undefined);
  };
}

/** A blob as a checkout would write it. */
async function checkedOut(git: Git, path: string, entry: TreeEntry | null, stored: Version): Promise<Version> {
  if (!entry || entry.mode === MODES.link) return stored;
  const { output } = await git.runForBytes(['cat-file', '--filters', `--path=${path}`, entry.id], []);
  return { mode: entry.mode, bytes: output };
}

const toLf = (bytes: Bytes): Bytes => bytes.replaceAll('\r\n', '\n');

/** Ends each line as it ends in `model`, and a line that is not there as most of those do. */
function withEndingsOf(model: Bytes, bytes: Bytes): Bytes {
  const lines = linesOf(model);
  const isMostlyCrlf = 2 * lines.filter((line) => line.endsWith('\r\n')).length >= lines.length;
  const known = new Map(lines.map((line): [Bytes, Bytes[]] => [toLf(line), []]));
  for (const line of lines.toReversed()) known.get(toLf(line))?.push(line);
  return linesOf(bytes)
    .map((line) => known.get(line)?.pop() ?? (isMostlyCrlf ? line.replace('\n', '\r\n') : line))
    .join('');
}

/** As `without`, for a file whose CRLF line endings, or some of them, git stores as LF. */
async function withoutInLf(git: Git, ours: Version, before: Version, after: Version): Promise<Version | undefined> {
  if (!ours?.bytes.includes('\r\n') || [before, after].some((each) => /\r\n|\0/.test(each?.bytes ?? '')))
    return undefined;
  const result = await without(git, { ...ours, bytes: toLf(ours.bytes) }, before, after);
  return result && (isLink(result) ? result : { ...result, bytes: withEndingsOf(ours.bytes, result.bytes) });
}

async function takeBack(
  git: Git,
  ours: Version,
  piece: Piece,
  before: Version,
  after: Version,
): Promise<Version | undefined> {
  const { path, isExact, replaces } = piece;
  if (isExact) return isSameVersion(ours, after) ? before : without(git, ours, before, after);
  if (!replaces && ours && hasSameContent(ours, after)) return without(git, ours, before, after);
  // The merge is of the bytes on disk, so that it cannot drop any that git's filters hide.
  const written = await checkedOut(git, path, piece.before, before);
  if (replaces) return written && { ...written, mode: mergedMode(ours, after, written) };
  const result = await without(git, ours, written, await checkedOut(git, path, piece.after, after));
  if (result !== undefined) return result;
  const asStored = await without(git, ours, before, after);
  return asStored === undefined ? withoutInLf(git, ours, before, after) : asStored;
}

/** Works out the writes that take these changes back, newest first, and keep all others. Changes nothing. */
export async function planReverse(git: Git, pieces: Piece[]): Promise<FileWrite[]> {
  const versionOf = await versionsOf(git, pieces);
  const files = new Map<string, FileWrite>();
  const conflicts = new Set<string>();
  for (const piece of pieces.toReversed()) {
    const { path } = piece;
    const known = files.get(path);
    const ours = known ? known.to : await readVersion(git.cwd, path);
    const [before, after] = [versionOf(piece.before), versionOf(piece.after)];
    const isRead = ours !== undefined && before !== undefined && after !== undefined && !conflicts.has(path);
    const to = isRead ? await takeBack(git, ours, piece, before, after) : undefined;
    if (to === undefined || ours === undefined) conflicts.add(path);
    else files.set(path, { path, from: known ? known.from : ours, to });
  }
  const writes = [...files.values()].filter(({ from, to }) => !isSameVersion(from, to)).reverse();
  const inTheWay = [...(await blockedAmong(git.cwd, writes)), ...(await aliasesAmong(git.cwd, [...files.keys()]))];
  if (conflicts.size + inTheWay.length === 0) return writes;
  const paths = [...new Set([...conflicts, ...inTheWay])].sort();
  throw new CockpitError(
    'UNDO_CONFLICT',
    `Nothing was changed, since later work is in the way: ${listed(paths)}. Undo or discard that first.`,
    { conflicts: paths },
  );
}
