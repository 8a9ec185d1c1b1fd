import type { WorkspaceId } from '../../../shared/contract/ids';
import { JOB_AGENT } from '../../../shared/features/sessions/model';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError, type ErrorCode } from '../../../shared/protocol/errors';
import type { Table } from '../../foundation/store/table';
import type { SessionRow } from './session-row';

const LISTED_CANDIDATES = 10;
const CURRENT = `archivedAt IS NULL AND agent != '${JOB_AGENT}'`;

type Named = Pick<SessionRow, 'id' | 'number' | 'title'>;
/** Selects among some of the sessions. */
type Select<Row> = (condition: string, ...parameters: (string | number)[]) => Row[];

function matches<Row>(select: Select<Row>, selector: string): Row[] {
  const exact = /^@\d{1,15}$/.test(selector)
    ? select('number = ?', Number(selector.slice(1)))
    : select('id = ?', selector);
  if (exact.length > 0) return exact;
  // The archive counts only when nothing else matches.
  for (const pool of [CURRENT, 'archivedAt IS NOT NULL']) {
    const found =
      selector === 'latest'
        ? select(`${pool} ORDER BY number DESC LIMIT 1`)
        : selector === 'only'
          ? select(pool)
          : select(`${pool} AND agent = ?`, selector);
    if (found.length > 0) return found;
  }
  return [];
}

function refusal(code: ErrorCode, problem: string, rows: Named[]): CockpitError {
  const candidates = rows
    .slice(0, LISTED_CANDIDATES)
    .map(({ id, number, title }) => ({ id, ref: `@${number}`, title }));
  const listed = candidates.map(({ ref, title }) => `${ref} (${oneLine(title, 40)})`).join(', ');
  const more = rows.length > candidates.length ? ` and ${rows.length - candidates.length} more` : '';
  return new CockpitError(code, listed ? `${problem} Choose one of ${listed}${more}.` : problem, { candidates });
}

/** Resolves an id, `@ref`, agent name, `only` or `latest` to exactly one session, of one workspace if that is given. */
export function selectSession<Row extends Named>(rows: Table<Row>, selector: string, workspaceId?: WorkspaceId): Row {
  const select: Select<Row> = (condition, ...parameters) =>
    workspaceId === undefined
      ? rows.select(`WHERE ${condition}`, ...parameters)
      : rows.select(`WHERE workspaceId = ? AND ${condition}`, workspaceId, ...parameters);
  const found = matches(select, selector);
  if (found.length > 1) throw refusal('SESSION_AMBIGUOUS', `"${selector}" matches ${found.length} sessions.`, found);
  if (found[0]) return found[0];
  throw refusal(
    'SESSION_NOT_FOUND',
    `No session${workspaceId === undefined ? '' : ' of this workspace'} matches "${selector}".`,
    select(CURRENT),
  );
}
