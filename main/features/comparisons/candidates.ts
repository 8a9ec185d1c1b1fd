import * as z from 'zod';
import type { SessionId, WorktreeId } from '../../../shared/contract/ids';
import { Candidate } from '../../../shared/features/comparisons/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

export const MIGRATIONS = [
  `CREATE TABLE candidates (
    id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE, comparisonId TEXT NOT NULL,
    worktreeId TEXT NOT NULL, label TEXT NOT NULL, position INTEGER NOT NULL
  ) STRICT`,
];

const CandidateRow = Candidate.extend({ position: z.number() });
export type CandidateRow = z.infer<typeof CandidateRow>;

/** A comparison is only its candidates. Its prompt is their first turn, and so goes when their sessions do. */
export class Candidates {
  readonly #rows: Table<CandidateRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
  ) {
    this.#rows = new Table(db, 'candidates', CandidateRow);
  }

  all(): CandidateRow[] {
    return this.#rows.select('ORDER BY rowid');
  }

  of(comparisonId: string): CandidateRow[] {
    return this.#rows.select('WHERE comparisonId = ? ORDER BY position', comparisonId);
  }

  /** All in the comparison that a session is in. */
  around(id: SessionId): CandidateRow[] {
    const own = this.#rows.get(id);
    if (own) return this.of(own.comparisonId);
    throw new CockpitError('NOT_COMPARED', 'That session is not part of a comparison. See: wheelhouse compare list');
  }

  add(row: CandidateRow): void {
    this.events.commit((emit) =>
      emit({ type: 'candidate.added', candidate: Candidate.parse(this.#rows.insert(row)) }, row.id),
    );
  }

  /** The comparison ends when one is left. */
  onWorktreeRemoved(id: WorktreeId): void {
    for (const gone of this.#rows.select('WHERE worktreeId = ?', id)) {
      const all = this.of(gone.comparisonId);
      for (const each of all.length > 2 ? [gone] : all) this.remove(each.id);
    }
  }

  remove(id: SessionId): void {
    this.events.commit((emit) => {
      this.#rows.delete(id);
      emit({ type: 'candidate.removed', id }, id);
    });
  }
}
