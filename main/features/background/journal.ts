import { CockpitError, keyConflict } from '../../../shared/contract/errors';
import { Happening } from '../../../shared/features/background/model';
import { digestOf } from '../../foundation/crypto/canonical';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';

/** A caller's id for something that it does, and what exactly that is. */
export interface Action {
  id: string;
  content: unknown;
}

/** The history of runs and operations, which also remembers the actions that were taken on them. */
export class Journal {
  constructor(private readonly db: Database) {}

  add(subjectId: string, kind: string, text = '', action?: Action): void {
    prepared(
      this.db,
      'INSERT INTO happenings (subjectId, kind, text, action, actionHash, at) VALUES (?, ?, ?, ?, ?, ?)',
    ).run(subjectId, kind, text, action?.id ?? null, action ? digestOf(action.content) : null, Date.now());
  }

  /** Whether this very action was taken. Its id with other content is a conflict. */
  has(subjectId: string, { id, content }: Action): boolean {
    const hash = prepared(this.db, 'SELECT actionHash FROM happenings WHERE subjectId = ? AND action = ?')
      .pluck()
      .get(subjectId, id);
    if (hash !== undefined && hash !== digestOf(content)) throw keyConflict();
    return hash !== undefined;
  }

  eraseText(subjectId: string): void {
    prepared(this.db, "UPDATE happenings SET text = '' WHERE subjectId = ?").run(subjectId);
  }

  delete(subjectId: string): void {
    prepared(this.db, 'DELETE FROM happenings WHERE subjectId = ?').run(subjectId);
  }

  page(subjectId: string, after: number, limit: number): { events: Happening[]; cursor: number } {
    const rows = prepared(
      this.db,
      'SELECT * FROM happenings WHERE subjectId = ? AND seq >= ? ORDER BY seq LIMIT ?',
    ).all(subjectId, after, limit + 1);
    const from = Happening.array().parse(rows);
    if (after > 0 && from.shift()?.seq !== after)
      throw new CockpitError(
        'INVALID_CURSOR',
        `${after} is no cursor of its events. Leave it out to start from the first.`,
      );
    const events = from.slice(0, limit);
    return { events, cursor: events.at(-1)?.seq ?? after };
  }
}
