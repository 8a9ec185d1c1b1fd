import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm, stat, truncate } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import type { AgentLog } from '../../agents/log';
import { adapterOf } from '../../agents/registry';
import { entriesIn, LogFormat, markLine, PAGE_BYTES } from '../../agents/registry/logs';
import { conversationOf, type SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import { sha256 } from '../../foundation/crypto/secrets';
import { nullIfMissing } from '../../foundation/files/files';
import { linesBefore, linesFrom, readBytes } from '../../foundation/files/line-pages';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

/** So many bytes before a cursor must be as they were, or the log was rewritten. */
const CHECKED_BYTES = 4_096;

const Copy = z.object({
  id: z.string(),
  sessionId: SessionId,
  /** Empty for the session's own conversation. */
  thread: z.string(),
  path: z.string(),
  format: LogFormat,
  /** Anything beyond it is from a write that a crash cut off. */
  size: z.number(),
  /** Where the next summary starts, which reads the session's meters, latest words and subagents. */
  summarisedTo: z.number(),
  /** The agent's file that was copied last. */
  source: z.string().nullable(),
  /** How far each of the agent's files was copied, by its name, which stays when the agent moves it. */
  cursors: z.record(z.string(), z.object({ offset: z.number(), check: z.string() })),
});
export type Copy = z.infer<typeof Copy>;

const sizeOf = async (path: string): Promise<number | undefined> => (await stat(path).catch(nullIfMissing))?.size;

const checkOf = async (path: string, offset: number): Promise<string> =>
  sha256((await readBytes(path, Math.max(0, offset - CHECKED_BYTES), offset))?.toString('latin1') ?? '');

/** Whether a short part of a log has nothing that anybody said or did. */
async function holdsOnlyNotes(path: string, format: Copy['format'], start: number, end: number): Promise<boolean> {
  const page = await linesFrom(path, start, PAGE_BYTES, end);
  return page.end >= end && entriesIn(page, format).every(({ type }) => type === 'usage' || type === 'title');
}

/**
 * Our copy of each agent's log, byte for byte, since agents clean theirs up. A copy only grows, so an offset in it
 * keeps its meaning. Calls for one session must not overlap.
 */
export class Copies {
  readonly #rows: Table<Copy>;

  constructor(
    db: Database,
    private readonly folder: string,
    private readonly sessions: SessionStore,
  ) {
    this.#rows = new Table(db, 'transcripts', Copy, ['cursors']);
  }

  find(sessionId: SessionId, thread = ''): Copy | undefined {
    return this.#rows.get(`${sessionId}/${thread}`);
  }

  threadsOf(sessionId: SessionId): string[] {
    return this.#rows.select("WHERE sessionId = ? AND thread != ''", sessionId).map(({ thread }) => thread);
  }

  /** Copies what is new. `grown` is a file that the agent is known to write. Undefined for an agent with no log. */
  async update(session: SessionRow, thread = '', grown?: string): Promise<Copy | undefined> {
    const { transcript } = session.launch;
    const log = adapterOf(session.launch).conversations?.log;
    const known = this.find(session.id, thread);
    const path = transcript ?? join(this.folder, session.id, `${thread ? `agent-${thread}` : 'main'}.jsonl`);
    const format = log?.format ?? 'entries';
    const id = `${session.id}/${thread}`;
    const nothingYet = { size: 0, summarisedTo: 0, source: null, cursors: {} };
    const empty: Copy = { id, sessionId: session.id, thread, path, format, ...nothingYet };
    const size = (await sizeOf(path)) ?? 0;
    let copy = known && known.size <= size ? { ...known, path } : empty;
    // An ACP holder's transcript is ours already.
    if (transcript) return thread ? undefined : this.#save({ ...copy, size }, known);
    if (!log) return undefined;
    const isFollowed = grown !== undefined && basename(grown) in copy.cursors;
    for (const source of isFollowed ? [grown] : await this.#sourcesOf(session, log, thread)) {
      const start = copy.size === 0 && !thread ? await this.#withInherited(copy, source, session, log) : copy;
      copy = this.#save(await this.#append(start, source, session), copy);
    }
    return this.#save(copy, this.find(session.id, thread));
  }

  noteSummarised(sessionId: SessionId, summarisedTo: number): void {
    const copy = this.find(sessionId);
    // Past the size, it is an offset in a file that has since been removed.
    if (copy && summarisedTo <= copy.size) this.#rows.update(copy.id, { summarisedTo });
  }

  async delete(sessionId: SessionId): Promise<void> {
    await rm(join(this.folder, sessionId), { force: true, recursive: true });
  }

  #save(copy: Copy, before: Copy | undefined): Copy {
    if (copy.size !== before?.size || copy.source !== before.source) this.#rows.replace(copy);
    return copy;
  }

  /** Every conversation that the session has held, in order. */
  #conversationsOf(session: SessionRow): string[] {
    const held = this.sessions.bindingHistory(session.id).map(({ nativeId }) => nativeId);
    const current = conversationOf(session);
    return [...new Set(held)].filter((id) => id !== current).concat(current ?? []);
  }

  async #sourcesOf(session: SessionRow, log: AgentLog, thread: string): Promise<string[]> {
    const { configHome } = session.launch;
    const found = await Promise.all(this.#conversationsOf(session).map((id) => log.find(id, configHome)));
    if (!thread) return found.flat();
    const theirs = await Promise.all(found.flat().map((parent) => log.findSubagent(thread, parent, configHome)));
    return [...new Set(theirs.flat())];
  }

  /** A fork's history comes first, with no mark between it and the fork's own file. */
  async #withInherited(empty: Copy, source: string, session: SessionRow, log: AgentLog): Promise<Copy> {
    let copy = empty;
    for (const { path, size } of (await log.findInherited?.(source, session.launch.configHome)) ?? [])
      copy = { ...(await this.#append(copy, path, session, size)), source: null };
    return copy;
  }

  async #append(copy: Copy, source: string, session: SessionRow, limit = Infinity): Promise<Copy> {
    const size = Math.min((await sizeOf(source)) ?? 0, limit);
    if (size === 0) return copy;
    const name = basename(source);
    const cursor = copy.cursors[name];
    const isRewritten = cursor !== undefined && cursor.check !== (await checkOf(source, cursor.offset));
    // The size may be from before the rewrite, and would then cut a line short.
    if (isRewritten && size !== Math.min((await sizeOf(source)) ?? 0, limit))
      return this.#append(copy, source, session, limit);
    const start = isRewritten ? 0 : (cursor?.offset ?? 0);
    const wholeLines = (await linesBefore(source, size, 1_024)).end;
    // Once its writer has gone, a last line will never be finished.
    const end = isRunning(session) ? wholeLines : size;
    if (end <= start) return copy;

    const previous = basename(copy.source ?? source);
    const isSameConversation = (): boolean =>
      this.#conversationsOf(session).some((id) => previous.includes(id) && name.includes(id));
    const mark = isRewritten ? 'rewritten' : previous !== name && (isSameConversation() ? 'rewound' : 'switched');
    // Claude Code adds notes to a conversation as it leaves it. Copied late, they would read as a switch back.
    if (mark === 'switched' && cursor && (await holdsOnlyNotes(source, copy.format, start, end))) return copy;
    await mkdir(dirname(copy.path), { recursive: true, mode: 0o700 });
    await truncate(copy.path, copy.size).catch(nullIfMissing);
    await pipeline(
      async function* () {
        if (mark) yield markLine(mark);
        yield* createReadStream(source, { start, end: end - 1, highWaterMark: 1024 * 1024 });
        if (end > wholeLines) yield '\n';
      },
      createWriteStream(copy.path, { flags: 'a', mode: 0o600, flush: true }),
    );
    const cursors = { ...copy.cursors, [name]: { offset: end, check: await checkOf(source, end) } };
    return { ...copy, size: (await stat(copy.path)).size, source, cursors };
  }
}
