import type { Statement } from 'better-sqlite3';
import type { SessionId } from '../../../shared/contract/ids';
import { TextKind } from '../../../shared/features/search/feature';
import { fold } from '../../../shared/features/search/text';
import type { Database } from '../../foundation/store/database';
import { pack, unpack } from '../../foundation/store/packed';
import { prepared } from '../../foundation/store/prepared';
import type { SearchDocument } from './documents';
import { shortToken, shortTokens } from './pairs';

/** Raise it when the tables or the folding change. An index of another version is built again. */
export const INDEX_VERSION = 5;

export const INDEX_SCHEMA = `
  CREATE TABLE progress (seq INTEGER NOT NULL, savedAt INTEGER NOT NULL) STRICT;
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY, sessionId TEXT NOT NULL, sourceId TEXT NOT NULL, at INTEGER NOT NULL, text ANY NOT NULL,
    context TEXT NOT NULL
  ) STRICT;
  CREATE INDEX documentsBySession ON documents (sessionId, sourceId);
  CREATE TABLE transcripts (id TEXT PRIMARY KEY, sessionId TEXT NOT NULL, size INTEGER NOT NULL, next INTEGER NOT NULL) STRICT;
  CREATE VIRTUAL TABLE words USING fts5 (text, context, content = '', columnsize = 0, tokenize = 'trigram case_sensitive 1');
  INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
  CREATE VIRTUAL TABLE pairs USING fts5 (text, context, content = '', columnsize = 0, detail = column, tokenize = ascii);
  INSERT INTO pairs (pairs, rank) VALUES ('secure-delete', 1);
  PRAGMA user_version = ${INDEX_VERSION};`;

export interface Query {
  kind: TextKind;
  /** Folded. */
  words: string[];
  withContext?: boolean;
  sessionId?: SessionId;
  /** Only documents with an earlier position. */
  before?: number;
  /** Only documents with a later position, and the oldest first. */
  after?: number;
  limit: number;
}

export type Found = Pick<SearchDocument, 'position' | 'sessionId' | 'sourceId' | 'at' | 'text'>;
type Texts = Pick<SearchDocument, 'text' | 'context'>;
type Stored<Row> = Omit<Row, 'text'> & { text: string | Buffer };

/** A shorter text gains little from being compressed. */
const PACK_FROM = 2_000;
const unpacked = <Row extends { text: string }>({ text, ...rest }: Stored<Row>): Row =>
  ({ ...rest, text: typeof text === 'string' ? text : (JSON.parse(unpack(text)) as string) }) as Row;

/** SQLite would give back half a surrogate pair as something else. */
const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, '\uFFFD');

// Each kind has a range of ids in order of age, so the newest matches of one kind are found without reading the rest.
const RANGE = 2 ** 40;
const firstId = (kind: TextKind): number => TextKind.options.indexOf(kind) * RANGE;

// The index holds runs of three characters, and in these scripts one or two make a word: each is padded to three.
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/gu;
const pad = (folded: string): string => folded.replace(DENSE, '\x01$&\x01');
const indexed = (text: string): string => pad(fold(text.replace(/[\0\x01]/g, ' ')));

/**
 * Documents, the trigram index that finds any part of them, and an index for the words that are too short for that.
 * Neither index keeps text. A document's is kept once, for snippets and because an index can only erase what it is told.
 */
export class TextIndex {
  constructor(private readonly db: Database) {}

  /** Adds or replaces it. True if it was there with other text. */
  put(kind: TextKind, { position, sessionId, sourceId, at, ...given }: SearchDocument): boolean {
    const id = BigInt(firstId(kind) + position);
    const [text, context] = [wellFormed(given.text), wellFormed(given.context)];
    const known = this.#texts(id);
    const stored = text.length < PACK_FROM ? text : pack(text);
    this.#sql('REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)').run(id, sessionId, sourceId, at, stored, context);
    if (known?.text === text && known.context === context) return false;
    if (known) this.#tell('delete', id, known);
    this.#tell(null, id, { text, context });
    return known !== undefined;
  }

  /** Makes `pieces` the session's terminal text, and leaves those that it has already. */
  putTerminal(sessionId: SessionId, at: number, pieces: Set<string>): void {
    const first = firstId('terminal');
    const rows = this.#sql('SELECT id, text FROM documents WHERE sessionId = ? AND id >= ?').all(sessionId, first);
    const known = (rows as Stored<{ id: number }>[]).map(unpacked<{ id: number; text: string }>);
    for (const { id, text } of known) if (!pieces.has(text)) this.#remove(id);
    const kept = new Set(known.map(({ text }) => text));
    let position = Math.max(0, Number(this.#sql('SELECT max(id) FROM documents').pluck().get()) - first);
    for (const text of pieces) {
      if (!kept.has(text))
        this.put('terminal', { position: ++position, sessionId, sourceId: sessionId, at, text, context: '' });
    }
  }

  /** Makes `text` what one place in a conversation says. */
  putPlace(sessionId: SessionId, sourceId: string, at: number, text: string): void {
    const first = firstId('conversation');
    const known = this.#sql('SELECT id FROM documents WHERE sessionId = ? AND sourceId = ?')
      .pluck()
      .get(sessionId, sourceId);
    const last = this.#sql('SELECT max(id) FROM documents WHERE id < ?')
      .pluck()
      .get(first + RANGE);
    const position = known === undefined ? Math.max(0, Number(last) - first) + 1 : Number(known) - first;
    this.put('conversation', { position, sessionId, sourceId, at, text, context: '' });
  }

  removeSession(sessionId: SessionId): void {
    this.#sql('DELETE FROM transcripts WHERE sessionId = ?').run(sessionId);
    const ids = this.#sql('SELECT id FROM documents WHERE sessionId = ?').pluck().all(sessionId) as number[];
    for (const id of ids) this.#remove(id);
  }

  /** Newest first. It needs at least one word. */
  find({ kind, words, withContext, sessionId, before = RANGE, after, limit }: Query): Found[] {
    const padded = words.map(pad);
    const isIndexed = (word: string): boolean => [...word].length >= 3;
    const [long, short] = [padded.filter(isIndexed), padded.filter((word) => !isIndexed(word))];
    const lookups = Object.entries({ words: long, pairs: short.map(shortToken) })
      .filter(([, terms]) => terms.length > 0)
      .map(([table, terms]) => {
        const phrases = terms.map((term) => `"${term.replaceAll('"', '""')}"`);
        const inSession =
          sessionId === undefined ? '' : `AND (SELECT sessionId FROM documents WHERE id = ${table}.rowid) = @sessionId`;
        return {
          sql: `SELECT rowid FROM ${table} WHERE ${table} MATCH ? AND rowid > @from AND rowid < @to ${inSession}`,
          match: `${withContext ? '' : 'text: '}(${phrases.join(' AND ')})`,
        };
      });
    const order = `ORDER BY 1 ${after === undefined ? 'DESC' : 'ASC'}`;
    // Both indexes give their matches in order, so SQLite merges them and stops at the limit.
    const ids = `${lookups.map(({ sql }) => sql).join(' INTERSECT ')} ${order} LIMIT @limit`;
    const sql = `SELECT id % ${RANGE} AS position, sessionId, sourceId, at, text FROM documents WHERE id IN (${ids}) ${order}`;
    // FTS5 passes over a bound that is not an integer, and JavaScript's numbers are not.
    const [from, to] = [BigInt(firstId(kind) + (after ?? 0)), BigInt(firstId(kind) + before)];
    return prepared<unknown[], Stored<Found>>(this.db, sql)
      .all(...lookups.map(({ match }) => match), { from, to, sessionId, limit })
      .map(unpacked<Found>);
  }

  #remove(id: number): void {
    const known = this.#texts(BigInt(id));
    if (known) this.#tell('delete', BigInt(id), known);
    this.#sql('DELETE FROM documents WHERE id = ?').run(id);
  }

  #texts(id: bigint): Texts | undefined {
    const row = this.#sql('SELECT text, context FROM documents WHERE id = ?').get(id) as Stored<Texts> | undefined;
    return row && unpacked<Texts>(row);
  }

  /** Adds texts to both indexes, or with FTS5's `delete` command takes the same ones out. */
  #tell(command: 'delete' | null, id: bigint, { text, context }: Texts): void {
    const both = [text, context].map(indexed);
    for (const [table, values] of Object.entries({ words: both, pairs: both.map(shortTokens) }))
      this.#sql(`INSERT INTO ${table} (${table}, rowid, text, context) VALUES (?, ?, ?, ?)`).run(
        command,
        id,
        ...values,
      );
  }

  #sql(sql: string): Statement {
    return prepared(this.db, sql);
  }
}
