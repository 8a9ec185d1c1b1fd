import { CockpitError } from '../../shared/errors';
import { oneLine } from '../../shared/text';
import type { Table } from '../store/table';
import type { SessionRow } from './session-row';

const LISTED_CANDIDATES = 10;

function matches(rows: Table<SessionRow>, selector: string): SessionRow[] {
  const exact = /^@\d{1,15}$/.test(selector)
    ? rows.select('WHERE number = ?', Number(selector.slice(1)))[0]
    : rows.get(selector);
  if (exact) return [exact];
  // The archive counts only when nothing else matches.
  for (const pool of ['WHERE archivedAt IS NULL', 'WHERE archivedAt IS NOT NULL']) {
    const found =
      selector === 'latest'
        ? rows.select(`${pool} ORDER BY number DESC LIMIT 1`)
        : selector === 'only'
          ? rows.select(pool)
          : rows.select(`${pool} AND agent = ?`, selector);
    if (found.length > 0) return found;
  }
  return [];
}

function refusal(code: string, problem: string, rows: SessionRow[]): CockpitError {
  const candidates = rows
    .slice(0, LISTED_CANDIDATES)
    .map(({ id, number, title }) => ({ id, ref: `@${number}`, title }));
  const listed = candidates.map(({ ref, title }) => `${ref} (${oneLine(title, 40)})`).join(', ');
  const more = rows.length > candidates.length ? ` and ${rows.length - candidates.length} more` : '';
  return new CockpitError(code, listed ? `${problem} Choose one of ${listed}${more}.` : problem, { candidates });
}

/** Resolves an id, `@ref`, agent name, `only` or `latest` to exactly one session. */
export function selectSession(rows: Table<SessionRow>, selector: string): SessionRow {
  const found = matches(rows, selector);
  if (found.length > 1) throw refusal('SESSION_AMBIGUOUS', `"${selector}" matches ${found.length} sessions.`, found);
  if (found[0]) return found[0];
  throw refusal('SESSION_NOT_FOUND', `No session matches "${selector}".`, rows.select('WHERE archivedAt IS NULL'));
}
