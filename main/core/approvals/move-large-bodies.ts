import { abridge, isLarge, MAX_LISTED_LENGTH } from '../../../shared/features/approvals/abridge';
import { RequestDetail } from '../../../shared/features/approvals/model';
import { AgentRequest } from '../../agents/requests';
import type { Database } from '../../foundation/store/database';
import { parseJson } from '../../foundation/files/files';
import { pack } from '../../foundation/store/packed';
import { split } from './approval-table';

const Request = AgentRequest.pick({ input: true }).loose();

/** A migration. It reads one request at a time, since together they may not fit in memory. */
export function moveLargeBodies(db: Database): void {
  const large = `SELECT id FROM approvals WHERE octet_length(request) + octet_length(detail) > ${MAX_LISTED_LENGTH}`;
  const read = db.prepare<[string], Record<'request' | 'detail' | 'cwd', string>>(
    'SELECT request, detail, cwd FROM approvals WHERE id = ?',
  );
  const saveRow = db.prepare('UPDATE approvals SET request = ?, detail = ?, abridgedAs = ? WHERE id = ?');
  const saveBody = db.prepare('INSERT INTO approvalBodies VALUES (?, ?)');
  for (const id of db.prepare<[], string>(large).pluck().all()) {
    const row = read.get(id);
    const request = row && parseJson(row.request, Request);
    const detail = row && parseJson(row.detail, RequestDetail);
    if (!row || !request || !detail) continue;
    const { columns, body } = split({ request, detail, cwd: row.cwd });
    if (!body) continue;
    saveRow.run(JSON.stringify(columns.request), JSON.stringify(columns.detail), columns.abridgedAs, id);
    saveBody.run(id, pack(body));
  }

  db.function('abridgedDetail', (json: string | null) => {
    const detail = parseJson(json ?? '', RequestDetail);
    return detail && isLarge(detail) ? JSON.stringify(abridge(detail)) : null;
  });
  for (const [table, column, path] of [
    ['events', 'event', '$.approval'],
    ['receipts', 'result', '$'],
  ]) {
    const detail = `abridgedDetail(${column} -> '${path}.detail')`;
    db.exec(`UPDATE ${table} SET ${column} = json_remove(
        json_set(${column}, '${path}.detail', json(${detail}), '${path}.abridged', json('true')), '${path}.script')
      WHERE octet_length(${column}) > ${MAX_LISTED_LENGTH} AND ${detail} IS NOT NULL`);
  }
}
