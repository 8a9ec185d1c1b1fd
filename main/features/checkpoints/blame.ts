import { linesOf, type Hunk } from '../../../shared/lib/hunks';
import { blobHunks } from '../../foundation/git/changes';
import type { Git } from '../../foundation/git/git';
import { blobsAt, readBlobs } from '../../foundation/git/objects';
import { authorOf, type Author } from './attribution';
import type { Step } from './tables';

const MAX_VERSIONS = 200;
const MAX_BYTES = 1024 * 1024;

/** Null for a change that no step saw. */
export type Origin = (Author & Pick<Step, 'sessionId'>) | null;

export interface Range {
  start: number;
  end: number;
  removed: boolean;
  origin: Origin;
}

/** A file's next content, by its blob, and who made it so. */
interface Revision {
  blob: string | null;
  origin: Origin;
}

const isSame = (a: Origin, b: Origin): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Until a file has its present path, it is the one at `oldPath`. */
async function revisionsOf(git: Git, steps: Step[], path: string, oldPath: string): Promise<Revision[]> {
  const trees = steps.flatMap(({ before, after }) => [before, after]);
  const blobsOf = (name: string): Promise<(string | null)[]> =>
    blobsAt(
      git,
      trees.map((tree) => [tree, name]),
    );
  const unmoved = oldPath === path ? [] : await blobsOf(oldPath);
  const blobs = (await blobsOf(path)).map((blob, index) => blob ?? unmoved[index] ?? null);
  const revisions = steps.flatMap((step, index): Revision[] => {
    const [before = null, after = null] = blobs.slice(2 * index, 2 * index + 2);
    // Sessions that overlapped each have a step for the same change.
    const isRepeat = steps[index - 1]?.before === step.before && steps[index - 1]?.after === step.after;
    if (before === after || isRepeat) return [];
    return [
      { blob: before, origin: null },
      { blob: after, origin: { ...authorOf(step, path), sessionId: step.sessionId } },
    ];
  });
  return revisions.slice(-2 * MAX_VERSIONS);
}

/** Who changed each line of a file between two trees, as far as these steps of its checkout tell. */
export async function blame(
  git: Git,
  steps: Step[],
  path: string,
  from: { tree: string; path: string },
  to: string,
): Promise<Range[]> {
  const [base = null, now = null] = await blobsAt(git, [
    [from.tree, from.path],
    [to, path],
  ]);
  const revisions = [...(await revisionsOf(git, steps, path, from.path)), { blob: now, origin: null }];
  const texts = await readBlobs(
    git,
    [base, ...revisions.map(({ blob }) => blob)].flatMap((blob) => blob ?? []),
    MAX_BYTES,
  );
  const linesIn = (blob: string | null): string[] => linesOf(texts.get(blob ?? '') ?? '');
  async function hunksBetween(a: string | null, b: string | null): Promise<Hunk[]> {
    const whole = { before: { start: 0, count: linesIn(a).length }, after: { start: 0, count: linesIn(b).length } };
    return a === b ? [] : (a && b && (await blobHunks(git, a, b))) || [whole];
  }

  let [last, origins] = [base, linesIn(base).map((): Origin => null)];
  /** By a line's text. Where several removed the same text, nobody is named. */
  const removers = new Map<string, Origin>();
  for (const [index, { blob, origin }] of revisions.entries()) {
    const lines = linesIn(last);
    for (const { before, after } of (await hunksBetween(last, blob)).toReversed()) {
      origins = origins
        .slice(0, before.start)
        .concat(Array<Origin>(after.count).fill(origin), origins.slice(before.start + before.count));
      // The first revision may be older than the base.
      for (const text of index > 0 ? lines.slice(before.start, before.start + before.count) : [])
        removers.set(text, removers.has(text) && !isSame(removers.get(text) ?? null, origin) ? null : origin);
    }
    last = blob;
  }

  const ranges: Range[] = [];
  function add(index: number, removed: boolean, origin: Origin = null): void {
    const range = ranges.at(-1);
    if (range?.removed === removed && range.end === index && isSame(range.origin, origin)) range.end++;
    else ranges.push({ start: index + 1, end: index + 1, removed, origin });
  }
  const baseLines = linesIn(base);
  for (const { before, after } of await hunksBetween(base, now)) {
    for (let index = before.start; index < before.start + before.count; index++)
      add(index, true, removers.get(baseLines[index] ?? ''));
    for (let index = after.start; index < after.start + after.count; index++) add(index, false, origins[index]);
  }
  return ranges;
}
