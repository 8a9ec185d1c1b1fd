import { lstat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isSurelyBefore, TICK_MS } from '../../foundation/files/change-time';
import type { PathChange } from '../../foundation/git/objects';
import { blockingParent } from './disk';

/** No file that is written from now on is dated earlier than this. */
export const justBeforeNow = (): number => Date.now() - TICK_MS;
/** Every file that was written so far is dated earlier than this. */
export const justAfterNow = (): number => Date.now() + 1;

interface Times {
  changedAt: number;
  createdAt: number;
}

/** For a file that is gone, those of the folder that it left. */
async function timesOf(file: string): Promise<Times> {
  const stats = await lstat(file).catch(() => null);
  if (!stats) return file === dirname(file) ? { changedAt: 0, createdAt: 0 } : timesOf(dirname(file));
  return { changedAt: stats.ctimeMs, createdAt: stats.birthtimeMs || stats.ctimeMs };
}

/** Whether a file, and each folder on the way to it, is as it was at that time. A missing one goes by its folder. */
export async function isUnchangedSince(root: string, path: string, since: number): Promise<boolean> {
  const parts = path.split('/');
  const chain = [root, ...parts.map((_part, index) => join(root, ...parts.slice(0, index + 1)))];
  return (await Promise.all(chain.map(timesOf))).every(({ changedAt }) => isSurelyBefore(changedAt, since));
}

export interface Dated {
  /** Made at `until` or after. */
  late: PathChange[];
  /** New to the snapshots, but older than `since`: they were ignored then. */
  revealed: PathChange[];
}

/** Tells by the files' times which changes lie outside the period that two snapshots are to stand for. */
export async function dateChanges(root: string, changes: PathChange[], since: number, until: number): Promise<Dated> {
  const dated = await Promise.all(
    changes.map(async (change) => {
      // Where a link took the place of its folder, the path leads to another file.
      const path = (!change.after && (await blockingParent(root, change.path).catch(() => null))) || change.path;
      return { change, ...(await timesOf(join(root, path))) };
    }),
  );
  // Moving a folder leaves the times of its files as they were.
  const removedAt = new Map(
    dated.flatMap(({ change, changedAt }) => (change.after ? [] : [[change.before?.id, changedAt]])),
  );
  const rulesChanged = changes.some(({ path }) => basename(path) === '.gitignore');
  const result: Dated = { late: [], revealed: [] };
  for (const { change, changedAt, createdAt } of dated) {
    const movedAt = change.before ? undefined : removedAt.get(change.after?.id);
    if (Math.max(changedAt, movedAt ?? 0) >= until) result.late.push(change);
    else if (!change.before && movedAt === undefined && (rulesChanged ? createdAt : changedAt) < since - TICK_MS)
      result.revealed.push(change);
  }
  return result;
}
