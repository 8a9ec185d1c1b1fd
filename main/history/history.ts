import { setImmediate as breathe } from 'node:timers/promises';
import type { ApprovalRecord } from '../../shared/model/approval';
import { type ApprovalRow, approvalsTable } from '../approvals/approval-row';
import type { ApprovalStore } from '../approvals/approval-store';
import type { Database } from '../store/database';
import type { Table } from '../store/table';

const PAGE = 200;

export interface Filter {
  search: string;
  sessionId?: string;
  since?: number;
}

const SEARCHED = `json_array(json(detail), json(answers), json(rule), cwd, state, reason, editedCommand, outcome,
  (SELECT json_array(title, agent) FROM sessions WHERE id = sessionId))`;
const HAS_WORD = `EXISTS (SELECT 1 FROM json_tree(${SEARCHED}) WHERE type = 'text' AND instr(folded(atom), folded(?)))`;

/** Reads past requests, newest first. */
export class History {
  readonly #rows: Table<ApprovalRow>;

  constructor(
    db: Database,
    private readonly store: ApprovalStore,
  ) {
    this.#rows = approvalsTable(db);
    // SQLite's own `lower` knows only ASCII.
    db.function('folded', { deterministic: true }, (text) => String(text).normalize().toLowerCase());
  }

  page({ search, sessionId, since = 0 }: Filter, limit: number, before?: string): ApprovalRow[] {
    const conditions: [sql: string, value: string | number | undefined][] = [
      ['createdAt >= ?', since],
      ['sessionId = ?', sessionId],
      ['(createdAt, rowid) < (SELECT createdAt, rowid FROM approvals WHERE id = ?)', before],
      ...(search.match(/\S+/g) ?? []).map((word): [string, string] => [HAS_WORD, word]),
    ];
    const where = conditions.flatMap(([sql, value]) => (value === undefined ? [] : sql)).join(' AND ');
    const values = conditions.flatMap(([, value]) => value ?? []);
    return this.#rows.select(`WHERE ${where} ORDER BY createdAt DESC, rowid DESC LIMIT ?`, ...values, limit);
  }

  records(...query: Parameters<History['page']>): ApprovalRecord[] {
    return this.page(...query).map((row) => this.store.toRecord(row));
  }

  /** A page at a time, so that a long history does not hold up the terminals. */
  async *all(filter: Filter): AsyncGenerator<ApprovalRecord> {
    for (let page = this.records(filter, PAGE); page.length > 0; page = this.records(filter, PAGE, page.at(-1)?.id)) {
      yield* page;
      await breathe();
    }
  }
}
