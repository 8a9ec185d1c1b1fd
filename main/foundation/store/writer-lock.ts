import { existsSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';

/**
 * Takes the data folder for this process, and returns the function that releases it; null when another has it.
 * It is a file lock, which the system drops when its holder dies, so it is never stale.
 */
export function takeWriterLock(path: string): (() => void) | null {
  // Not opened when it exists: closing any descriptor of a file drops the locks that this process holds on it.
  if (!existsSync(path)) writeFileSync(path, '', { mode: 0o600, flag: 'a' });
  const lock = new Sqlite(path, { timeout: 250 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
