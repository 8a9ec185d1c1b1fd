import type { Statement } from 'better-sqlite3';
import type { Database } from './database';

const statements = new WeakMap<Database, Map<string, Statement>>();

/**
 * The one statement of `db` for this SQL, which is from the source and has its values as parameters. A statement's
 * native memory is freed only by a full collection, and V8 cannot see it, so those made for each call pile up.
 */
export function prepared<Parameters extends unknown[] = unknown[], Row = unknown>(
  db: Database,
  sql: string,
): Statement<Parameters, Row> {
  const known = statements.get(db) ?? new Map<string, Statement>();
  const statement = known.get(sql) ?? db.prepare(sql);
  statements.set(db, known.set(sql, statement));
  return statement as Statement<Parameters, Row>;
}
