import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { RuleId, SessionId } from '../../../../shared/contract/ids';
import type { HistoryFilter } from '../../../../shared/features/approvals/history';
import type { ApprovalRecord } from '../../../../shared/features/approvals/model';
import { wordsOf } from '../../../../shared/features/search/text';
import type { Database } from '../../../foundation/store/database';
import { prepared } from '../../../foundation/store/prepared';
import type { Search } from '../../search/search';
import type { Found } from '../../search/text-index';
import type { ApprovalRow } from '../approval-row';
import { ALLOWED_BY_RULE, type ApprovalStore } from '../approval-store';
import { ApprovalTable } from '../approval-table';

const PAGE = 200;

export interface Filter extends HistoryFilter {
  search: string;
  sessionId?: SessionId;
  rule?: RuleId;
  since?: number;
}

// A decision that came too late is not what happened, so the terminal's or another hook's answer comes first.
const OUTCOME = `CASE
  WHEN outcome IN ('allow-in-terminal', 'allow-by-hook') THEN 'allowed'
  WHEN outcome IN ('deny-in-terminal', 'deny-by-hook') THEN 'denied'
  WHEN state IN ('decided', 'delivered') THEN iif(decision = 'allow', 'allowed', 'denied')
  WHEN state = 'pending' THEN 'waiting'
  ELSE state END`;
const DECIDER = `CASE
  WHEN state = 'answered_elsewhere' THEN 'terminal'
  WHEN rule ->> 'id' IS NOT NULL THEN 'rule'
  WHEN decision IS NOT NULL THEN iif(integration IS NULL, 'operator', 'integration') END`;
const DEVICE = `iif(${DECIDER} = 'operator', device ->> 'name', NULL)`;

type Place = Pick<Found, 'sourceId' | 'position'>;
type Condition = [sql: string, value: string | number | undefined];

const conditionsOf = ({ sessionId, rule, since = 0, outcome, by, device }: Omit<Filter, 'search'>): Condition[] => [
  ['createdAt >= ?', since],
  ['sessionId = ?', sessionId],
  [ALLOWED_BY_RULE, rule],
  [`${OUTCOME} = ?`, outcome],
  [by === 'device' ? `iif(${DEVICE} IS NULL, NULL, 'device') = ?` : `${DECIDER} = ?`, by],
  [`${DEVICE} = ? COLLATE NOCASE`, device],
];

/** Reads past requests, newest first and with the large ones abridged, unless a method says otherwise. */
export class History {
  readonly #rows: ApprovalTable;

  constructor(
    private readonly db: Database,
    private readonly store: ApprovalStore,
    private readonly search: Search,
  ) {
    this.#rows = new ApprovalTable(db);
  }

  latest(filter: Omit<Filter, 'search'>, limit: number, before?: string): ApprovalRow[] {
    const earlier: Condition = ['(createdAt, rowid) < (SELECT createdAt, rowid FROM approvals WHERE id = ?)', before];
    return this.#select([...conditionsOf(filter), earlier], limit);
  }

  async records(filter: Filter, limit: number, before?: string): Promise<ApprovalRecord[]> {
    const words = wordsOf(filter.search);
    const rows =
      words.length === 0 ? this.latest(filter, limit, before) : await this.#matching(words, filter, limit, before);
    return rows.map((row) => this.store.toRecord(row));
  }

  /** How many requests each rule has allowed, alone or with others. */
  countsByRule(): Map<RuleId, number> {
    const sql = `SELECT id, count(*) FROM (
      SELECT rule ->> 'id' AS id FROM approvals
      UNION ALL SELECT value ->> 'id' FROM approvals, json_each(otherRules)
    ) WHERE id IS NOT NULL GROUP BY id`;
    return new Map(prepared<[], [RuleId, number]>(this.db, sql).raw().all());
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

  /** Whole records, one at a time and oldest first, from the one after that position. */
  async *wholeAfter(filter: Filter, after: number): AsyncGenerator<{ record: ApprovalRecord; position: number }> {
    const words = wordsOf(filter.search);
    for (let page = await this.#after(words, filter, after); page.length > 0;) {
      for (const { sourceId, position } of page) {
        // It may have been deleted meanwhile.
        const [row] = this.#select([['id = ?', sourceId], ...conditionsOf(filter)], 1);
        if (row) yield { record: this.store.whole(row.id), position };
      }
      await letOthersRun();
      page = await this.#after(words, filter, page.at(-1)?.position ?? 0);
    }
  }

  async #after(words: string[], { sessionId }: Filter, after: number): Promise<Place[]> {
    if (words.length === 0) {
      const sql = 'SELECT id AS sourceId, rowid AS position FROM approvals WHERE rowid > ? ORDER BY rowid LIMIT ?';
      return prepared<number[], Place>(this.db, sql).all(after, PAGE);
    }
    const [found = []] = await this.search.find([
      { kind: 'approval', words, withContext: true, sessionId, after, limit: PAGE },
    ]);
    return found;
  }

  #select(conditions: Condition[], limit: number): ApprovalRow[] {
    const where = conditions.flatMap(([sql, value]) => (value === undefined ? [] : sql)).join(' AND ');
    const values = conditions.flatMap(([, value]) => value ?? []);
    return this.#rows.selectAbridged(`WHERE ${where} ORDER BY createdAt DESC, rowid DESC LIMIT ?`, ...values, limit);
  }

  /** The index knows only words, so its matches are read until enough of them pass the rest of the filter. */
  async #matching(words: string[], filter: Filter, limit: number, beforeId?: string): Promise<ApprovalRow[]> {
    const position = prepared<[string], number>(this.db, 'SELECT rowid FROM approvals WHERE id = ?').pluck();
    const rows: ApprovalRow[] = [];
    let last = beforeId;
    do {
      const before = last === undefined ? undefined : (position.get(last) ?? 0);
      const [found = []] = await this.search.find([
        { kind: 'approval', words, withContext: true, sessionId: filter.sessionId, before, limit: PAGE },
      ]);
      for (const { sourceId } of found)
        if (rows.length < limit) rows.push(...this.#select([['id = ?', sourceId], ...conditionsOf(filter)], 1));
      last = found[PAGE - 1]?.sourceId;
    } while (last !== undefined && rows.length < limit);
    return rows;
  }
}
