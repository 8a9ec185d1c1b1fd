import { stripVTControlCharacters } from 'node:util';
import type { SessionId } from '../../../shared/contract/ids';
import type { TextKind } from '../../../shared/features/search/feature';
import { sha256 } from '../../foundation/crypto/secrets';

/** One piece of text that a search can find. */
export interface SearchDocument {
  /** The row of its source, and so its age among those of its kind. */
  position: number;
  sessionId: SessionId;
  sourceId: string;
  at: number;
  text: string;
  /** More words that find a request in the history, but are not its own text. */
  context: string;
}

export type RecordKind = Exclude<TextKind, 'conversation' | 'terminal'>;

/** The rest of a longer text, such as a whole new file, is not searched. */
export const MAX_LENGTH = 100_000;

const turns = (text: string): string => `
  SELECT rowid AS position, sessionId, id AS sourceId, createdAt AS at,
    substr(coalesce(${text}, ''), 1, ${MAX_LENGTH}) AS text, '' AS context FROM turns WHERE deferred IS NULL`;

/** How each kind of document is read from the store. */
export const SOURCES: Record<RecordKind, string> = {
  title: `SELECT number AS position, id AS sessionId, id AS sourceId, createdAt AS at, title AS text, '' AS context
    FROM sessions`,
  prompt: turns('text'),
  reply: turns("result ->> 'message'"),
  approval: `
    SELECT approvals.rowid AS position, sessionId, approvals.id AS sourceId, approvals.createdAt AS at,
      substr(coalesce((
        SELECT group_concat(atom, char(10))
        FROM json_tree(json_array(editedCommand, reason, json(answers), json(coalesce(
          (SELECT unpack(body) -> 'detail' FROM approvalBodies WHERE approvalBodies.id = approvals.id), detail
        ))))
        WHERE type = 'text' AND key NOT IN ('kind', 'change', 'cwd')
      ), ''), 1, ${MAX_LENGTH}) AS text,
      concat_ws(' ', detail ->> 'kind', state, describeOutcome(outcome, decision), rule ->> 'text', approvals.cwd, title, agent) AS context
    FROM approvals JOIN sessions ON sessions.id = sessionId`,
};

const MAX_PIECE_LINES = 60;

/**
 * Cuts terminal text after about one line in sixteen, chosen by what the line says. When the text scrolls on, most
 * pieces stay the same and need not be indexed again.
 */
export function piecesOf(screen: string): Set<string> {
  const pieces: string[][] = [[]];
  for (const line of stripVTControlCharacters(screen)
    .replace(/[\x0e\x0f]/g, '')
    .split('\n')) {
    if (line.trim() === '') continue;
    const length = pieces.at(-1)?.push(line.trimEnd());
    if (length === MAX_PIECE_LINES || sha256(line).startsWith('0')) pieces.push([]);
  }
  return new Set(pieces.filter((lines) => lines.length > 0).map((lines) => lines.join('\n')));
}
