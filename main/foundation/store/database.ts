import { closeSync, openSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { CockpitError } from '../../../shared/contract/errors';
import { isDamage } from './damage';

export type Database = Sqlite.Database;

/** Changes when an older version could no longer read the store. */
const FORMAT = 1;
/** Changes when an older version could still read the store but would damage it by writing. */
const WRITER_PROTOCOL = 1;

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

function readVersions(db: Database, path: string): { format: number; writerProtocol: number } | null {
  try {
    if (db.prepare('SELECT 1 FROM sqlite_schema').get() === undefined) return null;
    const versions = db
      .prepare<[], { format: number; writerProtocol: number }>('SELECT format, writerProtocol FROM store')
      .get();
    if (versions?.format === FORMAT) return versions;
    throw new Error(`it has format ${versions?.format}, and this version knows format ${FORMAT}. Update Wheelhouse`);
  } catch (error) {
    db.close();
    if (isDamage(error)) throw error;
    throw new CockpitError('STORE_UNKNOWN', `${path} was left untouched: ${(error as Error).message}.`);
  }
}

async function migrate(db: Database, path: string, migrations: string[]): Promise<void> {
  const applied = db.pragma('user_version', { simple: true }) as number;
  if (applied >= migrations.length) return;
  if (applied > 0) {
    const backup = `${path}.before-migration-${applied + 1}`;
    closeSync(openSync(backup, 'w', 0o600));
    await db.backup(backup);
  }
  db.transaction(() => {
    db.exec('CREATE TABLE IF NOT EXISTS store (format INTEGER NOT NULL, writerProtocol INTEGER NOT NULL) STRICT');
    for (const migration of migrations.slice(applied)) db.exec(migration);
    db.exec(`DELETE FROM store; INSERT INTO store VALUES (${FORMAT}, ${WRITER_PROTOCOL})`);
    db.pragma(`user_version = ${migrations.length}`);
  })();
}

/** `migrations` are SQL scripts; the position of each is its number. */
export async function openStore(path: string, migrations: string[]): Promise<Store> {
  const db = openPrivately(path);
  const versions = readVersions(db, path);
  if (versions && versions.writerProtocol > WRITER_PROTOCOL) {
    db.pragma('query_only = ON');
    return { db, readOnly: 'A newer Wheelhouse wrote this data folder, so this one only reads it. Update Wheelhouse.' };
  }
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.pragma('foreign_keys = ON');
  // Deleted text is overwritten, not left in free pages.
  db.pragma('secure_delete = ON');
  await migrate(db, path, migrations).catch((error: unknown) => {
    db.close();
    throw error;
  });
  return { db, readOnly: null };
}

/** For looking things up while no cockpit runs. */
export function openStoreForReading(path: string): Database {
  const db = new Sqlite(path, { readonly: true, fileMustExist: true });
  readVersions(db, path);
  return db;
}
