import { closeSync, openSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { CockpitError } from '../../../shared/protocol/errors';
import { isDamage } from './damage';
import { migrate, pendingMigrations, type Migrations } from './migrate';

export type Database = Sqlite.Database;

/** Changes when an older version could no longer read the store. */
const FORMAT = 2;
/** Format 1 was released with this many migrations. */
const FORMAT_1_MIGRATIONS = 7;
/** Changes when an older version could still read the store but would damage it by writing. */
const WRITER_PROTOCOL = 1;

/**
 * SQLite's own default of 2 MB. better-sqlite3 lets each connection's page cache grow to 16 MB, although the system caches
 * the same pages and can take that memory back.
 */
export const SMALL_CACHE = 'cache_size = -2000';

export interface Store {
  db: Database;
  /** Why every change is refused, or null. */
  readOnly: string | null;
}

/** SQLite gives its journal files the mode of the database, so that is made first. */
export function openPrivately(path: string): Database {
  closeSync(openSync(path, 'a', 0o600));
  return new Sqlite(path);
}

const migrationCount = (db: Database): number => db.pragma('user_version', { simple: true }) as number;

function readVersions(db: Database, path: string): { format: number; writerProtocol: number } | null {
  try {
    if (db.prepare('SELECT 1 FROM sqlite_schema').get() === undefined) return null;
    const versions = db
      .prepare<[], { format: number; writerProtocol: number }>('SELECT format, writerProtocol FROM store')
      .get();
    if (versions?.format === 1 && migrationCount(db) < FORMAT_1_MIGRATIONS)
      throw new Error(
        'it is too old to be upgraded. Move it away to start anew, or set WHEELHOUSE_HOME to another folder',
      );
    if (versions?.format === FORMAT || versions?.format === 1) return versions;
    throw new Error(`it has format ${versions?.format}, and this version knows format ${FORMAT}. Update Wheelhouse`);
  } catch (error) {
    db.close();
    if (isDamage(error)) throw error;
    throw new CockpitError('STORE_UNKNOWN', `${path} was left untouched: ${(error as Error).message}.`);
  }
}

async function upgrade(db: Database, path: string, migrations: Migrations): Promise<void> {
  const pending = pendingMigrations(db, migrations).length;
  if (pending === 0) return;
  const applied = migrationCount(db);
  if (applied > 0) {
    const backup = `${path}.before-migration-${applied + 1}`;
    closeSync(openSync(backup, 'w', 0o600));
    await db.backup(backup);
  }
  db.pragma('foreign_keys = OFF');
  db.transaction(() => {
    db.exec('CREATE TABLE IF NOT EXISTS store (format INTEGER NOT NULL, writerProtocol INTEGER NOT NULL) STRICT');
    migrate(db, migrations);
    db.exec(`DELETE FROM store; INSERT INTO store VALUES (${FORMAT}, ${WRITER_PROTOCOL})`);
    db.pragma(`user_version = ${applied + pending}`);
  })();
}

export async function openStore(path: string, migrations: Migrations): Promise<Store> {
  const db = openPrivately(path);
  const versions = readVersions(db, path);
  db.pragma(SMALL_CACHE);
  if (versions && versions.writerProtocol > WRITER_PROTOCOL) {
    db.pragma('query_only = ON');
    return { db, readOnly: 'A newer Wheelhouse wrote this data folder, so this one only reads it. Update Wheelhouse.' };
  }
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  // On macOS a plain sync leaves the data in the drive's cache.
  db.pragma('fullfsync = ON');
  // Deleted text is overwritten, not left in free pages.
  db.pragma('secure_delete = ON');
  await upgrade(db, path, migrations).catch((error: unknown) => {
    db.close();
    throw error;
  });
  db.pragma('foreign_keys = ON');
  return { db, readOnly: null };
}

/** For looking things up while no cockpit runs. */
export function openStoreForReading(path: string): Database {
  const db = new Sqlite(path, { readonly: true, fileMustExist: true });
  readVersions(db, path);
  db.pragma(SMALL_CACHE);
  return db;
}
