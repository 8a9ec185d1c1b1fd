import type { Statement } from 'better-sqlite3';
import type * as z from 'zod';
import type { Database } from './database';
import { prepared } from './prepared';

type Value = string | number | null;

/** Typed access to a table whose columns are the fields of `schema`. `jsonColumns` hold JSON text. */
export class Table<Row extends { id: string }> {
  /** One change reads the same row a dozen times, and parsing it costs far more than the query. Oldest first. */
  readonly #parsed = new Map<unknown, { stored: unknown[]; row: Row }>();

  constructor(
    private readonly db: Database,
    private readonly name: string,
    private readonly schema: z.ZodType<Row>,
    private readonly jsonColumns: (keyof Row & string)[] = [],
    /** How many parsed rows are kept. */
    private readonly cacheSize = 1,
  ) {}

  get(id: string): Row | undefined {
    return this.select('WHERE id = ?', id)[0];
  }

  /** `clauses` is SQL from the source, never from outside; values go in `parameters`. */
  select(clauses: string, ...parameters: Value[]): Row[] {
    const rows = this.#prepare(`SELECT * FROM ${this.name} ${clauses}`).all(...parameters);
    return rows.map((row) => this.#decode(row as Record<string, Value>));
  }

  insert(row: Partial<Row>): Row {
    const [columns, values] = this.#encode(row);
    const sql = `INSERT INTO ${this.name} (${columns.join()}) VALUES (${columns.map(() => '?').join()}) RETURNING *`;
    return this.#decode(this.#prepare(sql).get(...values) as Record<string, Value>);
  }

  replace(row: Row): void {
    this.db.transaction(() => {
      this.delete(row.id);
      this.insert(row);
    })();
  }

  /** Writes only the columns in `patch`. */
  update(id: string, patch: Partial<Row>): Row {
    const [columns, values] = this.#encode(patch);
    const sql = `UPDATE ${this.name} SET ${columns.map((column) => `${column} = ?`).join()} WHERE id = ? RETURNING *`;
    return this.#decode(this.#prepare(sql).get(...values, id) as Record<string, Value>);
  }

  delete(id: string): void {
    this.#parsed.delete(id);
    this.#prepare(`DELETE FROM ${this.name} WHERE id = ?`).run(id);
  }

  #prepare(sql: string): Statement<Value[]> {
    return prepared<Value[]>(this.db, sql);
  }

  #encode(row: Partial<Row>): [columns: string[], values: Value[]] {
    const entries = Object.entries<unknown>(row).filter(([, value]) => value !== undefined);
    const isJson = (column: string): boolean => this.jsonColumns.some((name) => name === column);
    return [
      entries.map(([column]) => column),
      entries.map(([column, value]) => (isJson(column) && value !== null ? JSON.stringify(value) : (value as Value))),
    ];
  }

  #decode(row: Record<string, unknown>): Row {
    const stored = Object.values(row);
    const known = this.#parsed.get(row.id);
    if (known?.stored.every((value, index) => value === stored[index])) return known.row;
    for (const column of this.jsonColumns) row[column] = JSON.parse(String(row[column])) as unknown;
    const parsed = this.schema.parse(row);
    this.#parsed.delete(row.id);
    this.#parsed.set(row.id, { stored, row: parsed });
    if (this.#parsed.size > this.cacheSize) this.#parsed.delete(this.#parsed.keys().next().value);
    return parsed;
  }
}
