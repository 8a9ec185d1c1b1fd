import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';

export const isDamage = (error: unknown): boolean =>
  error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);

const markOf = (path: string): string => `${path}.is-damaged`;

/** For damage that shows while the store is in use. Reading all of it at every start would take too long. */
export const markDamaged = (path: string): void => writeFileSync(markOf(path), '', { mode: 0o600 });
export const isMarkedDamaged = (path: string): boolean => existsSync(markOf(path));

/** Moves a closed store out of the way with its journal, and gives its new path. */
export function keepAside(path: string): string {
  const aside = `${path}.damaged-${new Date().toISOString().replace(/\W/g, '')}`;
  // The journal first: left behind, it would be taken for that of the new store.
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  rmSync(markOf(path), { force: true });
  return aside;
}
