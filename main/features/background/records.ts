import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { SessionId } from '../../../shared/contract/ids';
import { sessionIdOf, type Caller } from '../../../shared/contract/origin';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Notices } from '../../core/turns/notices';
import { receiptOf, type CallContext } from '../../foundation/api/handlers';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { removeCopiesSince } from '../../foundation/store/copies';
import type { Database } from '../../foundation/store/database';
import type { Receipt, Receipts } from '../../foundation/store/receipts';
import { Table } from '../../foundation/store/table';
import type { Journal } from './journal';

const LISTED = 200;

/** What every record begins with. */
export const Stamp = z.object({ id: z.string(), askedBy: SessionId.nullable(), createdAt: z.number() });
export type Stamp = z.infer<typeof Stamp>;

/** A record that a call asks for is stored together with that call's receipt. */
export type NewStamp = Stamp & { call?: Receipt };

export interface RecordsContext {
  db: Database;
  events: EventLog;
  clock: Clock;
  receipts: Receipts;
  journal: Journal;
  notices: Notices;
}

const NOT_FOUND = {
  job: 'JOB_NOT_FOUND',
  run: 'RUN_NOT_FOUND',
  schedule: 'SCHEDULE_NOT_FOUND',
  operation: 'OPERATION_NOT_FOUND',
} as const;

/** The records of one kind of background work. */
export class Records<Row extends Stamp> {
  readonly rows: Table<Row>;

  constructor(
    private readonly context: RecordsContext,
    private readonly kind: keyof typeof NOT_FOUND,
    schema: z.ZodType<Row>,
    jsonColumns: (keyof Row & string)[] = [],
  ) {
    this.rows = new Table(context.db, `${kind}s`, schema, jsonColumns);
  }

  /** What this call's key made before, or else what `make` stores with the stamp. */
  async create(call: CallContext, make: (stamp: NewStamp) => Promise<unknown>): Promise<Row> {
    const receipt = receiptOf(call);
    if (receipt.recordId) {
      const made = this.rows.get(receipt.recordId);
      if (made) return made;
      throw new CockpitError(
        NOT_FOUND[this.kind],
        `That key was used for a ${this.kind} that has since been deleted. Use a new key.`,
      );
    }
    const id = randomUUID();
    await make({ id, askedBy: sessionIdOf(call.caller), createdAt: this.context.clock.now(), call: receipt });
    return this.get(id);
  }

  get(id: string): Row {
    const row = this.rows.get(id);
    if (!row) throw this.notFound(id);
    return row;
  }

  notFound(id: string): CockpitError {
    return new CockpitError(
      NOT_FOUND[this.kind],
      `There is no ${this.kind} "${id}". See: wheelhouse ${this.kind} list`,
    );
  }

  /** Newest first: all that meet `isCurrent`, which is SQL, and the latest others that this caller can see. */
  list(caller: Caller, isCurrent: string): Row[] {
    const latest = `SELECT rowid FROM ${this.kind}s WHERE ? IS NULL OR askedBy = ? ORDER BY rowid DESC LIMIT ${LISTED}`;
    const asker = sessionIdOf(caller);
    return this.rows.select(`WHERE ${isCurrent} OR rowid IN (${latest}) ORDER BY rowid DESC`, asker, asker);
  }

  /** Runs `change` in one transaction with the record's event. */
  change<Result>(id: string, change: () => Result): Result {
    return this.context.events.commit((emit) => {
      emit({ type: `${this.kind}.changed`, id });
      return change();
    });
  }

  insert({ call, ...stamp }: NewStamp, fields: Partial<Row>): Row {
    return this.change(stamp.id, () => {
      call?.save(stamp.id);
      return this.rows.insert({ ...stamp, ...fields });
    });
  }

  update(id: string, patch: Partial<Row>): Row {
    return this.change(id, () => this.rows.update(id, patch));
  }

  /** Its key stays used, so that a late retry does not start the work again. */
  delete({ id, createdAt }: Row): void {
    const { db, journal, receipts } = this.context;
    removeCopiesSince(db.name, createdAt);
    this.change(id, () => {
      this.eraseCopies(id);
      journal.delete(id);
      receipts.release(id);
      this.rows.delete(id);
    });
  }

  /** Erases a record's text wherever else the store holds it. Call it within a change. */
  eraseCopies(id: string): void {
    const { events, journal, notices } = this.context;
    events.forget(id);
    journal.eraseText(id);
    notices.withdraw(id);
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
