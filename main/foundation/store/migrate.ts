import type Sqlite from 'better-sqlite3';
/** SQL, or a step that needs more. A released one never changes. */
export type Migration = string | ((db: Sqlite.Database) => void);

/**
 * Each feature's migrations by its name, in the order in which they run. The position of one is its number.
 * Format 1 recorded none by feature, so the first ones make its tables only `IF NOT EXISTS`.
 */
export type Migrations = Record<string, Migration[]>;

export function pendingMigrations(db: Sqlite.Database, migrations: Migrations): Migration[] {
  const isRecorded = db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'").get() !== undefined;
  const applied = new Map(
    isRecorded ? db.prepare<[], [string, number]>('SELECT feature, applied FROM migrations').raw().all() : [],
  );
  return Object.entries(migrations).flatMap(([feature, steps]) => steps.slice(applied.get(feature) ?? 0));
}

/** Call it in a transaction, with foreign keys off: dropping a table would otherwise delete what refers to it. */
export function migrate(db: Sqlite.Database, migrations: Migrations): void {
  for (const step of pendingMigrations(db, migrations)) {
    if (typeof step === 'string') db.exec(step);
    else step(db);
  }
  db.exec('CREATE TABLE IF NOT EXISTS migrations (feature TEXT PRIMARY KEY, applied INTEGER NOT NULL) STRICT');
  const record = db.prepare(
    'INSERT INTO migrations VALUES (?, ?) ON CONFLICT DO UPDATE SET applied = max(applied, excluded.applied)',
  );
  for (const [feature, steps] of Object.entries(migrations)) record.run(feature, steps.length);
}

/** SQLite cannot drop a column that is `UNIQUE`, so this copies the table. None of them may be its last column. */
export function dropColumns(db: Sqlite.Database, table: string, dropped: string[]): void {
  const definitions = "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql IS NOT NULL ORDER BY type != 'table'";
  const [create = '', ...indexes] = db.prepare<[string], string>(definitions).pluck().all(table);
  db.exec(create.replace(table, 'rebuilt').replace(new RegExp(`\\b(${dropped.join('|')}) [^,]*,\\s*`, 'g'), ''));
  const columns = db.prepare("SELECT name FROM pragma_table_info('rebuilt')").pluck().all().join();
  db.exec(`INSERT INTO rebuilt (rowid, ${columns}) SELECT rowid, ${columns} FROM ${table};
    DROP TABLE ${table}; ALTER TABLE rebuilt RENAME TO ${table}; ${indexes.join(';')}`);
}
