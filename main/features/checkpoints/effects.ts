import type { SessionId } from '../../../shared/contract/ids';
import type { LeftAlone } from '../../../shared/features/checkpoints/model';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { changedFiles } from '../../foundation/git/changes';
import type { Git } from '../../foundation/git/git';
import {
  blobsAt,
  isSameEntry,
  lookUp,
  MODES,
  treeChanges,
  treeWith,
  writeBlobs,
  type PathChange,
  type TreeEntry,
} from '../../foundation/git/objects';
import { isCoveredBy, MAX_FILE_BYTES } from '../../foundation/git/snapshot';
import { authorOf } from './attribution';
import { versionsOf, without } from './reverse';
import type { Step } from './tables';

const MAX_SEARCHED_STEPS = 100;

/** Whose changes are meant: a turn's, or those of some requests. */
export type Subject = { turnId: string } | { requestIds: Set<string> };

export interface OwnPiece extends PathChange {
  /** Names it in the record of an undo. */
  key: string;
  sessionId: SessionId;
}

const keyOf = ({ id }: Step, path: string): string => `${id} ${path}`;

const isSubmodule = ({ before, after }: PathChange): boolean => [before?.mode, after?.mode].includes(MODES.submodule);

/** A file that only its owner could read comes back so. */
const withPermissions = (change: PathChange, { restricted }: Step): PathChange =>
  change.before && restricted.includes(change.path)
    ? { ...change, before: { ...change.before, mode: change.before.mode & ~0o077 } }
    : change;

/** A snapshot holds a very large file while that is as it was committed, but no reversal can. */
async function largeAmong(git: Git, changes: PathChange[]): Promise<Set<string>> {
  const versions = changes.flatMap(({ path, before, after }) =>
    [before, after].flatMap((entry) => (entry ? { path, id: entry.id } : [])),
  );
  const blobs = await lookUp(
    git,
    versions.map(({ id }) => id),
  );
  return new Set(versions.flatMap(({ path }, index) => ((blobs[index]?.size ?? 0) > MAX_FILE_BYTES ? path : [])));
}

/** The changes in these steps that are known to be the subject's, oldest first, and those that only may be. */
export async function piecesOf(
  git: Git,
  steps: Step[],
  subject: Subject,
): Promise<{ pieces: OwnPiece[]; leftAlone: LeftAlone[] }> {
  const pieces: OwnPiece[] = [];
  const leftAlone = new Map<string, LeftAlone>();
  const isOwn = (id: string): boolean => 'turnId' in subject || subject.requestIds.has(id);
  for (const step of steps) {
    const mayBeOwn = (requests: string[]): boolean => 'turnId' in subject || requests.some(isOwn);
    for (const each of step.skipped) if (mayBeOwn(authorOf(step, each.path).requests)) leftAlone.set(each.path, each);
    for (const change of await treeChanges(git, step.before, step.after)) {
      const { path } = change;
      const author = authorOf(step, path);
      if (!mayBeOwn(author.requests) || isCoveredBy(path, step.skipped)) continue;
      const why =
        author.kind === 'unknown'
          ? author.why
          : isSubmodule(change)
            ? 'repository'
            : author.requests.every(isOwn)
              ? null
              : 'overlap';
      if (why) leftAlone.set(path, { path, why });
      else pieces.push({ ...withPermissions(change, step), key: keyOf(step, path), sessionId: step.sessionId });
    }
  }
  const large = await largeAmong(git, pieces);
  for (const path of large) leftAlone.set(path, { path, why: 'large' });
  return { pieces: pieces.filter(({ path }) => !large.has(path)), leftAlone: [...leftAlone.values()] };
}

/** Joins each file's changes where nothing came between them, which leaves fewer chances for a conflict. */
export function joined(pieces: PathChange[]): PathChange[] {
  const result: PathChange[] = [];
  const latest = new Map<string, PathChange>();
  for (const { path, before, after } of pieces) {
    const last = latest.get(path);
    if (last && isSameEntry(last.after, before)) last.after = after;
    else {
      const piece = { path, before, after };
      latest.set(path, piece);
      result.push(piece);
    }
  }
  return result.filter(({ before, after }) => !isSameEntry(before, after));
}

/** What one file would be without its pieces, as of the last. Where others' changes are entangled, its first version. */
async function withoutPieces(git: Git, [first, ...rest]: [PathChange, ...PathChange[]]): Promise<TreeEntry | null> {
  const last = rest.at(-1);
  if (!last) return first.before;
  const versionOf = await versionsOf(git, [first, ...rest]);
  let version = versionOf(last.after);
  for (const piece of [first, ...rest].toReversed()) {
    const [before, after] = [versionOf(piece.before), versionOf(piece.after)];
    if (version === undefined || before === undefined || after === undefined) return first.before;
    version = await without(git, version, before, after);
  }
  if (!version) return version === null ? null : first.before;
  const [id = ''] = await writeBlobs(git, [version.bytes]);
  return { mode: version.mode, id };
}

/** The diff of these changes alone. */
export async function diffOf(git: Git, pieces: PathChange[], only?: string[]): Promise<ChangedFile[]> {
  const byPath = new Map<string, [PathChange, ...PathChange[]]>();
  for (const piece of joined(pieces)) byPath.set(piece.path, [...(byPath.get(piece.path) ?? []), piece]);
  if (byPath.size === 0) return [];
  const before: [string, TreeEntry | null][] = [];
  for (const [path, own] of byPath) before.push([path, await withoutPieces(git, own)]);
  const after = [...byPath].map(([path, own]): [string, TreeEntry | null] => [path, own.at(-1)?.after ?? null]);
  const [from, to] = await Promise.all([treeWith(git, null, before), treeWith(git, null, after)]);
  return changedFiles(git, from, to, only);
}

/** The turns whose changes to these paths are neither committed nor undone, oldest first. */
export async function turnsBehind(git: Git, steps: Step[], undone: Set<string>, paths: string[]): Promise<string[]> {
  const open = new Set(paths);
  const committed = await blobsAt(
    git,
    paths.map((path) => ['HEAD', path]),
  );
  const inHead = new Map(paths.map((path, index) => [path, committed[index] ?? null]));
  const turns = [];
  for (const step of steps.slice(-MAX_SEARCHED_STEPS).toReversed()) {
    if (open.size === 0) break;
    for (const { path, before, after } of await treeChanges(git, step.before, step.after)) {
      if ((after?.id ?? null) === inHead.get(path)) open.delete(path);
      if (!open.has(path) || undone.has(keyOf(step, path))) continue;
      if (step.turnId && authorOf(step, path).kind === 'session') turns.push(step.turnId);
      if ((before?.id ?? null) === inHead.get(path)) open.delete(path);
    }
  }
  return [...new Set(turns.reverse())];
}
