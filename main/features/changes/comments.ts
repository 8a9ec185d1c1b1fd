import { randomUUID } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import * as z from 'zod';
import { SessionId } from '../../../shared/contract/ids';
import { SentComment, type LineComment } from '../../../shared/features/changes/model';
import { followLine, linesOf } from '../../../shared/lib/hunks';
import { revealControls } from '../../../shared/lib/text';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { blobHunks } from '../../foundation/git/changes';
import type { Git } from '../../foundation/git/git';
import { blobsAt, readBlobs } from '../../foundation/git/objects';
import { MAX_FILE_BYTES, takeSnapshot, withSnapshot } from '../../foundation/git/snapshot';
import { Table } from '../../foundation/store/table';

const QUOTE_LENGTH = 2_000;

export const COMMENTS_TABLE = `
  CREATE TABLE comments (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, path TEXT NOT NULL,
    line INTEGER NOT NULL, removed TEXT NOT NULL, quote TEXT NOT NULL, text TEXT NOT NULL, blob TEXT,
    at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX commentsBySession ON comments (sessionId)`;

/** `blob` is its file as it was when the comment was sent. */
const CommentRow = SentComment.omit({ isChanged: true }).extend({ sessionId: SessionId, blob: z.string().nullable() });
type CommentRow = z.infer<typeof CommentRow>;

export function asMessage(comments: LineComment[]): string {
  const parts = comments.map(({ path, line, removed, quote, text }) =>
    [`${path}:${line}${removed ? ' (a removed line)' : ''}`, ...(quote.trim() ? [`> ${quote.trim()}`] : []), text].join(
      '\n',
    ),
  );
  return revealControls(['Please address these comments on your changes.', ...parts].join('\n\n'));
}

/** Gives the lines of these blobs as a comment quotes them. Undefined for one that git has collected. */
async function quotedLines(git: Git, blobs: (string | null)[]): Promise<(blob: string | null) => string[] | undefined> {
  const found = await readBlobs(
    git,
    blobs.flatMap((blob) => blob ?? []),
    MAX_FILE_BYTES,
  );
  const lines = new Map(
    [...found].map(([id, bytes]) => [
      id,
      linesOf(Buffer.from(bytes, 'latin1').toString()).map((line) => line.replace(/\r?\n$/, '').slice(0, QUOTE_LENGTH)),
    ]),
  );
  return (blob) => (blob === null ? [] : lines.get(blob));
}

/** The line nearest to `line` that reads as `quote`. A comment on an earlier turn counts that turn's lines. */
function nearest(lines: string[], line: number, quote: string): number | undefined {
  const numbers = lines.flatMap((text, index) => (text === quote ? index + 1 : []));
  return numbers.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];
}

/** The comments that were sent to agents, until the operator resolves them. */
export class SentComments {
  readonly #rows: Table<CommentRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'comments', CommentRow, ['removed']);
  }

  /** Ties comments to their files as they are now. */
  async anchor(git: Git, sessionId: SessionId, comments: LineComment[]): Promise<CommentRow[]> {
    const { tree } = await takeSnapshot(git);
    const blobs = await blobsAt(
      git,
      comments.map(({ path }) => [tree, path]),
    );
    const linesIn = await quotedLines(git, blobs);
    return comments.map((comment, index) => {
      const blob = blobs[index] ?? null;
      const lines = linesIn(blob) ?? [];
      const quote = comment.quote || comment.removed ? comment.quote : (lines[comment.line - 1] ?? '');
      const line = (!comment.removed && nearest(lines, comment.line, quote)) || comment.line;
      return { ...comment, id: randomUUID().slice(0, 8), sessionId, line, quote, blob, at: this.clock.now() };
    });
  }

  add(sessionId: SessionId, rows: CommentRow[]): void {
    this.#change(sessionId, () => rows.forEach((row) => this.#rows.insert(row)));
  }

  resolve(sessionId: SessionId, ids: string[]): void {
    const own = ids.filter((id) => this.#rows.get(id)?.sessionId === sessionId);
    if (own.length > 0) this.#change(sessionId, () => own.forEach((id) => this.#rows.delete(id)));
  }

  async list(sessionId: SessionId, open: () => Promise<Git>): Promise<SentComment[]> {
    const rows = this.#rows.select('WHERE sessionId = ? ORDER BY rowid', sessionId);
    if (rows.length === 0) return [];
    return withSnapshot(await open(), 'discard', async ({ tree }, git) => {
      const blobs = await blobsAt(
        git,
        rows.map(({ path }) => [tree, path]),
      );
      const linesIn = await quotedLines(git, [...blobs, ...rows.map(({ blob }) => blob)]);
      const comments = [];
      for (const [index, row] of rows.entries()) {
        const blob = blobs[index] ?? null;
        const [then, now = []] = [linesIn(row.blob), linesIn(blob)];
        const count = (lines: string[]): number => lines.filter((text) => text === row.quote).length;
        const hunks = !row.removed && then && row.blob && blob ? await blobHunks(git, row.blob, blob) : null;
        const place = followLine(row.line - 1, hunks ?? []);
        const isChanged = row.removed
          ? count(now) > count(then ?? now)
          : place.isChanged || (now[place.index] ?? '') !== row.quote;
        comments.push(SentComment.parse({ ...row, line: place.index + 1, isChanged }));
      }
      return comments;
    });
  }

  #change(sessionId: SessionId, write: () => void): void {
    this.events.commit((emit) => {
      write();
      emit({ type: 'comments.changed', sessionId }, sessionId);
    });
  }
}
