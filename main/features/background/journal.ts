import { HistoryEntry } from '../../../shared/features/background/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';

/** The history of runs and operations. */
export class Journal {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  add(subjectId: string, kind: string, text = ''): void {
    const insert = 'INSERT INTO journal (subjectId, kind, text, at) VALUES (?, ?, ?, ?)';
    prepared(this.db, insert).run(subjectId, kind, text, this.clock.now());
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
        `${after} is no cursor of its events. Leave it out to start from the first.`,
      );
    const events = from.slice(0, limit);
    return { events, cursor: events.at(-1)?.seq ?? after };
  }
}
