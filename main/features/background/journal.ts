import { HistoryEntry } from '../../../shared/features/background/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';

type KeyedEntry = Pick<HistoryEntry, 'kind' | 'text'> & { key: string };

/** The history of runs and operations. */
export class Journal {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /** `key` joins the entries that are about one thing, such as a call's start and its end. */
  add(subjectId: string, kind: string, text = '', key: string | null = null): void {
    const insert = 'INSERT INTO journal (subjectId, kind, text, at, key) VALUES (?, ?, ?, ?, ?)';
    prepared(this.db, insert).run(subjectId, kind, text, this.clock.now(), key);
  }

  latestByKey(subjectId: string): Map<string, KeyedEntry> {
    const select = 'SELECT key, kind, text FROM journal WHERE subjectId = ? AND key IS NOT NULL ORDER BY seq';
    const entries = prepared<[string], KeyedEntry>(this.db, select).all(subjectId);
    return new Map(entries.map((entry) => [entry.key, entry]));
  }

  eraseText(subjectId: string): void {
    prepared(this.db, "UPDATE journal SET text = '' WHERE subjectId = ?").run(subjectId);
  }

  delete(subjectId: string): void {
    prepared(this.db, 'DELETE FROM journal WHERE subjectId = ?').run(subjectId);
  }

  page(subjectId: string, after: number, limit: number): { events: HistoryEntry[]; cursor: number } {
    const rows = prepared(this.db, 'SELECT * FROM journal WHERE subjectId = ? AND seq >= ? ORDER BY seq LIMIT ?').all(
      subjectId,
      after,
      limit + 1,
    );
    const from = HistoryEntry.array().parse(rows);
    if (after > 0 && from.shift()?.seq !== after)
      throw new CockpitError(
        'INVALID_CURSOR',
        `${after} is not a cursor of these events. Leave it out to start from the first.`,
      );
    const events = from.slice(0, limit);
    return { events, cursor: events.at(-1)?.seq ?? after };
  }
}
