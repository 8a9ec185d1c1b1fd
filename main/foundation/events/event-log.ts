import type { Statement } from 'better-sqlite3';
import { CockpitError } from '../../../shared/protocol/errors';
import { LoggedEvent, type CockpitEvent } from '../../../shared/protocol/events';
import type { Clock } from '../clock/clock';
import { noteFailure } from '../log/log';
import type { Database } from '../store/database';
import { prepared } from '../store/prepared';
import type { Receipts } from '../store/receipts';
import { asCockpit, currentOrigin } from './origin';

export const KEPT_EVENTS = 100_000;
const PRUNE_EVERY = 200;

/** `subject` is the record that the event is about, if any. */
export type Emit = (event: CockpitEvent, subject?: string) => void;
type Listener = (logged: LoggedEvent) => void;

export interface CommitOptions {
  /**
   * For what is read from an agent's records many times a second, and would be read again. It does not wait for the
   * disk: it outlasts a crash of the app, and a power cut once any other commit has followed.
   */
  isProgress?: boolean;
}

/** The change is already committed, so a listener's failure is neither the committer's nor the next listener's. */
function tell(listener: Listener, logged: LoggedEvent): void {
  try {
    listener(logged);
  } catch (error) {
    noteFailure(`A listener failed on ${logged.event.type}`, error);
  }
}

/** Every change is committed together with its event, and published only then. */
export class EventLog {
  readonly #db: Database;
  readonly #append: Statement<[number, string | null, string, string]>;
  readonly #listeners = new Set<Listener>();
  readonly #unpublished: LoggedEvent[] = [];
  #publishing = false;
  #hasForgotten = false;

  constructor(
    db: Database,
    private readonly clock: Clock,
    private readonly receipts: Receipts,
  ) {
    this.#db = db;
    this.#append = db.prepare('INSERT INTO events (at, subject, origin, event) VALUES (?, ?, ?, ?)');
  }

  /** Runs `change` in one transaction. A commit inside another becomes part of it. */
  commit<Result>(change: (emit: Emit) => Result, { isProgress = false }: CommitOptions = {}): Result {
    const skipsSync = isProgress && !this.#db.inTransaction;
    if (skipsSync) this.#db.exec('PRAGMA synchronous = NORMAL');
    const before = this.#unpublished.length;
    let result: Result;
    try {
      result = this.#db.transaction(change)((event, subject) => {
        const at = this.clock.now();
        const origin = currentOrigin();
        const seq = Number(
          this.#append.run(at, subject ?? null, JSON.stringify(origin), JSON.stringify(event)).lastInsertRowid,
        );
        this.#unpublished.push({ seq, at, origin, event });
        if (seq % PRUNE_EVERY === 0) this.#prune(seq);
      });
    } catch (error) {
      this.#unpublished.length = before;
      throw error;
    } finally {
      if (skipsSync) this.#db.exec('PRAGMA synchronous = FULL');
    }
    if (this.#db.inTransaction) return result;
    asCockpit(() => this.#publish());
    // The write-ahead log would keep deleted text until it is next written over.
    if (this.#hasForgotten) this.#db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.#hasForgotten = false;
    return result;
  }

  get lastSeq(): number {
    return prepared<[], number>(this.#db, 'SELECT max(seq) FROM events').pluck().get() ?? 0;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The events after `seq`, oldest first. It never skips any: those that are no longer kept are an error. */
  after(seq: number, limit = -1): LoggedEvent[] {
    if (seq < this.lastSeq - KEPT_EVENTS) {
      const message = `Only the last ${KEPT_EVENTS} events are kept. Read the current state again, and go on from there.`;
      throw new CockpitError('CURSOR_EXPIRED', message, { latest: this.lastSeq });
    }
    return prepared<[number, number], Record<string, unknown>>(
      this.#db,
      'SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?',
    )
      .all(seq, limit)
      .map((row) =>
        LoggedEvent.parse({
          ...row,
          origin: JSON.parse(String(row.origin)) as unknown,
          event: JSON.parse(String(row.event)) as unknown,
        }),
      );
  }

  /** Replays what came after `seq`, then subscribes. */
  follow(seq: number, listener: Listener): () => void {
    for (const logged of this.after(seq)) listener(logged);
    return this.subscribe(listener);
  }

  /** Asks `holds` now and after each event. Resolves to false when the time is up or the caller has left first. */
  until(holds: () => boolean, seconds: number | undefined, callerLeft: AbortSignal): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    if (callerLeft.aborted) return Promise.resolve(false);
    return new Promise((resolve, reject) => {
      const finish = (outcome: boolean): void => {
        unsubscribe();
        timer.dispose();
        callerLeft.removeEventListener('abort', giveUp);
        resolve(outcome);
      };
      const giveUp = (): void => finish(false);
      const unsubscribe = this.subscribe(() => {
        try {
          if (holds()) finish(true);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
          giveUp();
        }
      });
      const timer = this.clock.timer('give up a wait', giveUp);
      if (seconds !== undefined) timer.start(seconds * 1_000);
      callerLeft.addEventListener('abort', giveUp);
    });
  }

  /** For the commit that deletes a record: its events go too, and the results of calls that name it. */
  forget(subject: string): void {
    this.#hasForgotten = true;
    this.receipts.erase(subject);
    prepared(this.#db, 'DELETE FROM events WHERE subject = ?').run(subject);
  }

  /** At shut-down, so that no feature reacts to the closing of another. */
  close(): void {
    this.#listeners.clear();
  }

  // A few at a time, so that no one change waits long, and faster than they come.
  #prune(latest: number): void {
    prepared(this.#db, 'DELETE FROM events WHERE seq IN (SELECT seq FROM events WHERE seq <= ? LIMIT ?)').run(
      latest - KEPT_EVENTS,
      2 * PRUNE_EVERY,
    );
  }

  // A listener may commit in turn; its events wait, so that everyone hears them in order.
  #publish(): void {
    if (this.#publishing) return;
    this.#publishing = true;
    try {
      for (let next = this.#unpublished.shift(); next; next = this.#unpublished.shift()) {
        for (const listener of this.#listeners) tell(listener, next);
      }
    } finally {
      this.#publishing = false;
    }
  }
}
