import * as z from 'zod';
import { abridge, isLarge } from '../../../shared/features/approvals/abridge';
import { RequestDetail } from '../../../shared/features/approvals/model';
import { AgentRequest } from '../../agents/requests';
import type { Database } from '../../foundation/store/database';
import { pack, unpack } from '../../foundation/store/packed';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';
import { ApprovalRow, summarise } from './approval-row';

const JSON_COLUMNS = [
  ...(['binding', 'request', 'detail', 'answers', 'hints', 'evidence', 'setAside', 'rule', 'stop'] as const),
  ...(['otherRules', 'whyAsked', 'device', 'dispatched', 'turnCancelled', 'parked'] as const),
];

/** Packed as one, since a diff mostly repeats the input, and a repeat then takes almost no room. */
const Body = z.object({ input: AgentRequest.shape.input, detail: RequestDetail });
type Body = z.infer<typeof Body>;

type Asked = Pick<ApprovalRow, 'request' | 'detail' | 'cwd'>;

/**
 * The rows of requests. A large one's input and detail are in `approvalBodies`, so that neither a list nor a change of
 * state reads or writes them. Every method but `selectAbridged` gives whole rows.
 */
export class ApprovalTable {
  readonly #rows: Table<ApprovalRow>;
  /** One change reads the same request a dozen times. */
  #last: { id: string; packed: Buffer; body: WeakRef<Body> } | undefined;

  constructor(private readonly db: Database) {
    this.#rows = new Table(db, 'approvals', ApprovalRow, JSON_COLUMNS);
  }

  get(id: string): ApprovalRow | undefined {
    return this.select('WHERE id = ?', id)[0];
  }

  select(clauses: string, ...parameters: (string | number)[]): ApprovalRow[] {
    return this.selectAbridged(clauses, ...parameters).map((row) => this.#whole(row));
  }

  /** For lists. Nothing may be judged or allowed by the detail or input of these. */
  selectAbridged(clauses: string, ...parameters: (string | number)[]): ApprovalRow[] {
    return this.#rows.select(clauses, ...parameters);
  }

  /** Call it in a transaction. */
  insert(row: Partial<ApprovalRow> & Asked): ApprovalRow {
    const { columns, body } = split(row);
    const stored = this.#rows.insert({ ...row, ...columns });
    if (body) this.#saveBody(stored.id, body);
    return this.#whole(stored);
  }

  /** Call it in a transaction, if it changes the request or its detail. */
  update(id: string, patch: Partial<ApprovalRow>): ApprovalRow {
    const before = (patch.request ?? patch.detail) && this.get(id);
    if (!before) return this.#whole(this.#rows.update(id, patch));
    const { columns, body } = split({ ...before, ...patch });
    if (body) this.#saveBody(id, body);
    else prepared(this.db, 'DELETE FROM approvalBodies WHERE id = ?').run(id);
    return this.#whole(this.#rows.update(id, { ...patch, ...columns }));
  }

  #saveBody(id: string, body: Body): void {
    prepared(this.db, 'REPLACE INTO approvalBodies VALUES (?, ?)').run(id, pack(body));
  }

  #whole(row: ApprovalRow): ApprovalRow {
    if (row.abridgedAs === null) return row;
    const { id } = row;
    const packed = prepared<[string], Buffer>(this.db, 'SELECT body FROM approvalBodies WHERE id = ?').pluck().get(id);
    if (!packed) throw new Error(`The body of request ${id} is missing`);
    const known = this.#last?.id === id && this.#last.packed.equals(packed) ? this.#last.body.deref() : undefined;
    const body = known ?? Body.parse(JSON.parse(unpack(packed)));
    this.#last = { id, packed, body: new WeakRef(body) };
    return { ...row, request: { ...row.request, input: body.input }, detail: body.detail };
  }
}

/** What of a request goes in its row, and for a large one what goes beside it. */
export function split<Request extends Pick<Body, 'input'>>({
  request,
  detail,
  cwd,
}: Omit<Asked, 'request'> & { request: Request }): {
  columns: Pick<ApprovalRow, 'detail' | 'abridgedAs'> & { request: Request };
  body?: Body;
} {
  const { input } = request;
  if (!isLarge(detail) && !isLarge(input)) return { columns: { request, detail, abridgedAs: null } };
  return {
    columns: { request: { ...request, input: {} }, detail: abridge(detail), abridgedAs: summarise({ detail, cwd }) },
    body: { input, detail },
  };
}
