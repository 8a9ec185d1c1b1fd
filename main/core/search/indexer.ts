import { describeOutcome } from '../../../shared/features/approvals/outcome';
import { KEPT_EVENTS } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { unpack } from '../../foundation/store/packed';
import { prepared } from '../../foundation/store/prepared';
import { piecesOf, SOURCES, type RecordKind, type SearchDocument } from './documents';
import type { TextIndex } from './text-index';

interface Progress {
  seq: number;
  savedAt: number;
}

const CHANGES = `
  SELECT DISTINCT event ->> 'type' AS type,
    coalesce(event ->> '$.session.id', event ->> '$.turn.id', event ->> '$.approval.id', event ->> 'id') AS id
  FROM events WHERE seq > ?`;

const CHANGED_BY: Record<string, RecordKind[]> = {
  'session.saved': ['title'],
  'turn.saved': ['prompt', 'reply'],
  'approval.saved': ['approval'],
};

/** Brings the index up to date with the store, by the store's own events. */
export class Indexer {
  constructor(
    private readonly store: Database,
    private readonly db: Database,
    private readonly index: TextIndex,
  ) {
    store.function('describeOutcome', describeOutcome);
    store.function('unpack', unpack);
  }

  /** False when events that it needs are gone, or the store is not the one that it was built from. */
  canCatchUp(): boolean {
    const done = this.#progress();
    const latest = this.#latestSeq();
    return !done || (done.seq <= latest && done.seq >= latest - KEPT_EVENTS);
  }

  catchUp(): void {
    // The store is read as of one moment, and the index changes whole or not at all.
    const erased = this.store.transaction(() => this.db.transaction(() => this.#apply())())();
    // The journal would keep a deleted session's text until it is next overwritten.
    if (erased) this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  #apply(): boolean {
    const done = this.#progress();
    const changes = done ? prepared<[number], { type: string; id: string }>(this.store, CHANGES).all(done.seq) : [];
    const removed = changes.filter(({ type }) => type === 'session.removed');
    // First, since a later row can take the position of a deleted one.
    for (const { id } of removed) this.index.removeSession(id);
    for (const kind of Object.keys(SOURCES) as RecordKind[]) {
      const ids = changes.filter(({ type }) => CHANGED_BY[type]?.includes(kind)).map(({ id }) => id);
      this.#read(kind, 'sourceId', done ? ids : undefined);
    }
    const screens = prepared<[number], { id: string; text: string; savedAt: number }>(
      this.store,
      // An agent that has a transcript shows nothing of its own in its terminal.
      `SELECT id, text, savedAt FROM lastScreens JOIN sessions USING (id)
       WHERE savedAt > ? AND launch ->> 'transcript' IS NULL ORDER BY savedAt`,
    );
    const progress = { seq: this.#latestSeq(), savedAt: done?.savedAt ?? -1 };
    for (const { id, text, savedAt } of screens.iterate(progress.savedAt)) {
      this.index.putTerminal(id, savedAt, piecesOf(text));
      progress.savedAt = savedAt;
    }
    if (progress.seq !== done?.seq || progress.savedAt !== done.savedAt)
      prepared(this.db, 'REPLACE INTO progress (rowid, seq, savedAt) VALUES (1, @seq, @savedAt)').run(progress);
    return removed.length > 0;
  }

  /** Indexes the documents that have one of `ids` in that field, or all. */
  #read(kind: RecordKind, field: 'sourceId' | 'sessionId', ids?: string[]): void {
    if (ids?.length === 0) return;
    const where = ids ? `WHERE ${field} IN (SELECT value FROM json_each(?))` : '';
    const documents = prepared<string[], SearchDocument>(
      this.store,
      `SELECT * FROM (${SOURCES[kind]}) ${where} ORDER BY position`,
    );
    const changed: string[] = [];
    for (const document of documents.iterate(...(ids ? [JSON.stringify(ids)] : []))) {
      if (this.index.put(kind, document)) changed.push(document.sessionId);
    }
    // A request is also found by its session's title.
    if (kind === 'title') this.#read('approval', 'sessionId', changed);
  }

  #progress(): Progress | undefined {
    return prepared<[], Progress>(this.db, 'SELECT * FROM progress').get();
  }

  #latestSeq(): number {
    return prepared<[], number>(this.store, 'SELECT max(seq) FROM events').pluck().get() ?? 0;
  }
}
