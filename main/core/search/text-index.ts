import type { Statement } from 'better-sqlite3';
import type { SessionId } from '../../../shared/contract/ids';
import { TextKind } from '../../../shared/features/search/feature';
import { fold } from '../../../shared/features/search/text';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import type { SearchDocument } from './documents';
import { shortToken, shortTokens } from './pairs';

/** Raise it when the tables or the folding change. An index of another version is built again. */
export const INDEX_VERSION = 4;

export const INDEX_SCHEMA = `
  CREATE TABLE progress (seq INTEGER NOT NULL, savedAt INTEGER NOT NULL) STRICT;
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY, sessionId TEXT NOT NULL, sourceId TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX documentsBySession ON documents (sessionId, sourceId);
  CREATE TABLE transcripts (id TEXT PRIMARY KEY, sessionId TEXT NOT NULL, size INTEGER NOT NULL, next INTEGER NOT NULL) STRICT;
  CREATE VIRTUAL TABLE words USING fts5 (text, context, tokenize = 'trigram case_sensitive 1');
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
type Stored = { id: number; text: string };
type Indexed = Pick<SearchDocument, 'text' | 'context'>;

// Each kind has a range of ids in order of age, so the newest matches of one kind are found without reading the rest.
const RANGE = 2 ** 40;
const firstId = (kind: TextKind): number => TextKind.options.indexOf(kind) * RANGE;

// The index holds runs of three characters, and in these scripts one or two make a word: each is padded to three.
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/gu;
const pad = (folded: string): string => folded.replace(DENSE, '\x01$&\x01');
const indexed = (text: string): string => pad(fold(text.replace(/[\0\x01]/g, ' ')));

/** Documents, the trigram index that finds any part of them, and an index for the words that are too short for that. */
export class TextIndex {
  constructor(private readonly db: Database) {}

  /** Adds or replaces it. True if it was there with other text. */
  put(kind: TextKind, { position, sessionId, sourceId, at, text, context }: SearchDocument): boolean {
    const id = BigInt(firstId(kind) + position);
    const fresh = { text: indexed(text), context: indexed(context) };
    const known = this.#indexed(id);
    this.#sql('REPLACE INTO documents VALUES (?, ?, ?, ?, ?)').run(id, sessionId, sourceId, at, text);
    if (known?.text === fresh.text && known.context === fresh.context) return false;
    if (known) this.#unindex(id, known);
    this.#sql('INSERT INTO words (rowid, text, context) VALUES (?, ?, ?)').run(id, fresh.text, fresh.context);
    this.#sql('INSERT INTO pairs (rowid, text, context) VALUES (?, ?, ?)').run(
      id,
      shortTokens(fresh.text),
      shortTokens(fresh.context),
    );
    return known !== undefined;
  }

  /** Makes `pieces` the session's terminal text, and leaves those that it has already. */
  putTerminal(sessionId: SessionId, at: number, pieces: Set<string>): void {
    const first = firstId('terminal');
    const known = this.#sql('SELECT * FROM documents WHERE sessionId = ? AND id >= ?').all(
      sessionId,
      first,
    ) as Stored[];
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
    // Beside a longer word, short ones are looked for only in what that one finds.
    const [table, terms, unindexed] = long.length > 0 ? ['words', long, short] : ['pairs', short.map(shortToken), []];
    const phrases = terms.map((term) => `"${term.replaceAll('"', '""')}"`);
    const searched = withContext ? "words.text || ' ' || words.context" : 'words.text';
    const conditions: [sql: string, value: string | bigint | undefined][] = [
      [`${table} MATCH ?`, `${withContext ? '' : 'text: '}(${phrases.join(' AND ')})`],
      ...unindexed.map((word): [string, string] => [`instr(${searched}, ?)`, word]),
      // FTS5 passes over a bound that is not an integer, and JavaScript's numbers are not.
      [`${table}.rowid > ?`, BigInt(firstId(kind) + (after ?? 0))],
      [`${table}.rowid < ?`, BigInt(firstId(kind) + before)],
      ['sessionId = ?', sessionId],
    ];
    const given = conditions.filter(([, value]) => value !== undefined);
    const sql = `SELECT id % ${RANGE} AS position, sessionId, sourceId, at, documents.text
      FROM ${table} CROSS JOIN documents ON id = ${table}.rowid WHERE ${given.map(([condition]) => condition).join(' AND ')}
      ORDER BY ${table}.rowid ${after === undefined ? 'DESC' : 'ASC'} LIMIT ?`;
    return prepared<unknown[], Found>(this.db, sql).all(...given.map(([, value]) => value), limit);
  }

  #remove(id: number): void {
    const known = this.#indexed(BigInt(id));
    if (known) this.#unindex(BigInt(id), known);
    this.#sql('DELETE FROM documents WHERE id = ?').run(id);
  }

  #indexed(id: bigint): Indexed | undefined {
    return this.#sql('SELECT text, context FROM words WHERE rowid = ?').get(id) as Indexed | undefined;
  }

  #unindex(id: bigint, { text, context }: Indexed): void {
    this.#sql('DELETE FROM words WHERE rowid = ?').run(id);
    // That table keeps no text, so it must be told what it was given.
    const remove = this.#sql("INSERT INTO pairs (pairs, rowid, text, context) VALUES ('delete', ?, ?, ?)");
    remove.run(id, shortTokens(text), shortTokens(context));
  }

  #sql(sql: string): Statement {
    return prepared(this.db, sql);
  }
}
