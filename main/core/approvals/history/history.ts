import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { SessionId } from '../../../../shared/contract/ids';
import type { ApprovalRecord } from '../../../../shared/features/approvals/model';
import { wordsOf } from '../../../../shared/features/search/text';
import type { Database } from '../../../foundation/store/database';
import { prepared } from '../../../foundation/store/prepared';
import type { Table } from '../../../foundation/store/table';
import type { Search } from '../../search/search';
import { approvalsTable, type ApprovalRow } from '../approval-row';
import type { ApprovalStore } from '../approval-store';

const PAGE = 200;

export interface Filter {
  search: string;
  sessionId?: SessionId;
  since?: number;
}

/** Reads past requests, newest first. */
export class History {
  readonly #rows: Table<ApprovalRow>;

  constructor(
    private readonly db: Database,
    private readonly store: ApprovalStore,
    private readonly search: Search,
  ) {
    this.#rows = approvalsTable(db);
  }

  latest({ sessionId, since = 0 }: Omit<Filter, 'search'>, limit: number, before?: string): ApprovalRow[] {
    const conditions: [sql: string, value: string | number | undefined][] = [
      ['createdAt >= ?', since],
      ['sessionId = ?', sessionId],
      ['(createdAt, rowid) < (SELECT createdAt, rowid FROM approvals WHERE id = ?)', before],
    ];
    const where = conditions.flatMap(([sql, value]) => (value === undefined ? [] : sql)).join(' AND ');
    const values = conditions.flatMap(([, value]) => value ?? []);
    return this.#rows.select(`WHERE ${where} ORDER BY createdAt DESC, rowid DESC LIMIT ?`, ...values, limit);
  }

  async records(filter: Filter, limit: number, before?: string): Promise<ApprovalRecord[]> {
    const words = wordsOf(filter.search);
    const rows =
      words.length === 0 ? this.latest(filter, limit, before) : await this.#matching(words, filter, limit, before);
    return rows.map((row) => this.store.toRecord(row));
  }

  /** A page at a time, so that a long history does not hold up the terminals. */
  async *all(filter: Filter): AsyncGenerator<ApprovalRecord> {
    for (
      let page = await this.records(filter, PAGE);
      page.length > 0;
      page = await this.records(filter, PAGE, page.at(-1)?.id)
    ) {
      yield* page;
      await letOthersRun();
    }
  }

  async #matching(
    words: string[],
    { sessionId, since = 0 }: Filter,
    limit: number,
    beforeId?: string,
  ): Promise<ApprovalRow[]> {
    const position = prepared<[string], number>(this.db, 'SELECT rowid FROM approvals WHERE id = ?').pluck();
    const before = beforeId === undefined ? undefined : (position.get(beforeId) ?? 0);
    const [found = []] = await this.search.find([
      { kind: 'approval', words, withContext: true, sessionId, before, limit },
    ]);
    return found.flatMap(({ sourceId, at }) => (at >= since && this.#rows.get(sourceId)) || []);
  }
}
