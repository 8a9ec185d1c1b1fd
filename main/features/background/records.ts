import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { CockpitError, keyConflict } from '../../../shared/contract/errors';
import { sessionIdOf, type CallContext, type Caller } from '../../foundation/api/handlers';
import { digestOf } from '../../foundation/crypto/canonical';
import { removeCopiesSince } from '../../foundation/store/copies';
import { Table } from '../../foundation/store/table';
import type { BackgroundContext } from './context';

const LISTED = 200;

/** Ties a record to the request that made it. */
export const Stamp = z.object({
  id: z.string(),
  requestKey: z.string(),
  requestHash: z.string(),
  askedBy: z.string().nullable(),
  createdAt: z.number(),
});
export type Stamp = z.infer<typeof Stamp>;

/** The records of one kind of background work. Each is found again by its request's key, and an agent sees only its own. */
export class Records<Row extends Stamp> {
  readonly rows: Table<Row>;

  constructor(
    private readonly context: BackgroundContext,
    private readonly kind: 'job' | 'run' | 'schedule' | 'operation',
    schema: z.ZodType<Row>,
    jsonColumns: (keyof Row & string)[] = [],
  ) {
    this.rows = new Table(context.db, `${kind}s`, schema, jsonColumns);
  }

  /** What this key made before, or else what `make` stores with the stamp. */
  async once(
    { caller, key = randomUUID() }: CallContext,
    content: unknown,
    make: (stamp: Stamp) => Promise<unknown>,
  ): Promise<Row> {
    if (this.context.receipts.isRetired(key))
      throw new CockpitError(this.#notFound, `That key was used for a ${this.kind} that has since been deleted.`);
    const stamp = {
      id: randomUUID(),
      requestKey: key,
      requestHash: digestOf(content),
      askedBy: sessionIdOf(caller),
      createdAt: Date.now(),
    };
    const made = (): Row | undefined => this.rows.select('WHERE requestKey = ?', key)[0];
    // Of two calls at once, the second fails to store its record, and gets the first one's.
    if (!made())
      await make(stamp).catch((error: Error) => ((made()?.id ?? stamp.id) === stamp.id ? Promise.reject(error) : null));
    const row = made();
    if (row?.requestHash !== stamp.requestHash) throw keyConflict();
    return row;
  }

  get(id: string, caller?: Caller): Row {
    const row = this.rows.get(id);
    if (row && (caller?.kind !== 'agent' || row.askedBy === caller.sessionId)) return row;
    throw new CockpitError(this.#notFound, `There is no ${this.kind} "${id}". See: wheelhouse ${this.kind} list`);
  }

  /** Newest first: all that meet `isCurrent`, which is SQL, and the latest others. */
  list(caller: Caller, isCurrent: string): Row[] {
    const [own, ...values] = caller.kind === 'agent' ? ['askedBy = ?', caller.sessionId, caller.sessionId] : ['true'];
    const latest = `SELECT rowid FROM ${this.kind}s WHERE ${own} ORDER BY rowid DESC LIMIT ${LISTED}`;
    return this.rows.select(`WHERE ${own} AND (${isCurrent} OR rowid IN (${latest})) ORDER BY rowid DESC`, ...values);
  }

  /** Runs `change` in one transaction with the record's event. */
  change<Result>(id: string, change: () => Result): Result {
    return this.context.events.commit((emit) => {
      emit({ type: `${this.kind}.changed`, id });
      return change();
    });
  }

  insert(row: Stamp & Partial<Row>): Row {
    return this.change(row.id, () => this.rows.insert(row));
  }

  update(id: string, patch: Partial<Row>): Row {
    return this.change(id, () => this.rows.update(id, patch));
  }

  /** Its key stays used, so that a late retry does not start the work again. */
  delete({ id, requestKey, createdAt }: Row): void {
    const { db, journal, receipts } = this.context;
    removeCopiesSince(db.name, createdAt);
    this.change(id, () => {
      this.eraseCopies(id);
      journal.delete(id);
      receipts.retire(requestKey);
      this.rows.delete(id);
    });
  }

  /** Erases a record's text wherever else the store holds it. Call it within a change. */
  eraseCopies(id: string): void {
    const { events, journal, outbox, receipts } = this.context;
    events.forget(id);
    journal.eraseText(id);
    outbox.forget(id);
    receipts.erase(id);
  }

  get #notFound(): string {
    return `${this.kind.toUpperCase()}_NOT_FOUND`;
  }

  /** Resolves to false when the time is up or the caller has left first. */
  until(
    id: string,
    holds: (row: Row) => boolean,
    seconds: number | undefined,
    callerLeft: AbortSignal,
  ): Promise<boolean> {
    const look = (): boolean => {
      const row = this.rows.get(id);
      return row !== undefined && holds(row);
    };
    return this.context.events.until(look, seconds, callerLeft);
  }
}
