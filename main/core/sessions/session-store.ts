import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { SessionId, WorkspaceId } from '../../../shared/contract/ids';
import { fold, wordsOf } from '../../../shared/features/search/text';
import { BindingRecord, JOB_AGENT, type Session } from '../../../shared/features/sessions/model';
import { Launch } from '../../agents/launch';
import { adapterOf } from '../../agents/registry';
import type { Clock } from '../../foundation/clock/clock';
import { sha256 } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import { parseJson } from '../../foundation/files/files';
import { removeCopiesSince } from '../../foundation/store/copies';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';
import { describeEndOf, EndCause } from './end-cause';
import { LastScreens } from './last-screens';
import { applyObservation, effectiveChange } from './rules';
import { selectSession } from './selector';
import { SessionRow, toSession } from './session-row';

const ARCHIVED_BEFORE = "archivedAt < ? AND lastActivityAt < ? AND process NOT IN ('starting', 'live')";
/** At the start each running session is read by several features in turn. */
const CACHED_ROWS = 500;
const LATEST_FIRST = 'ORDER BY lastActivityAt DESC, number DESC';
const BindingRow = BindingRecord.extend({ id: z.string(), sessionId: z.string() });

const JSON_COLUMNS = ['launch', 'terminal', 'binding', 'identity', 'ownProcesses', 'unread', 'worktree'] as const;

/** Null for an agent that this version does not have. */
function labelOf(json: string): string | null {
  try {
    return adapterOf({ adapter: Launch.shape.adapter.parse(JSON.parse(json)) }).label;
  } catch {
    return null;
  }
}

/** The stored side of sessions. Every change goes out as an event. */
export class SessionStore {
  /** Each is told within the transaction. `seen` is when the operator has looked at a session. */
  readonly changes = new EventEmitter<{ changed: [before: SessionRow, after: SessionRow]; seen: [id: SessionId] }>();
  readonly screens: LastScreens;
  readonly #rows: Table<SessionRow>;
  readonly #bindings: Table<z.infer<typeof BindingRow>>;

  constructor(
    private readonly db: Database,
    private readonly events: EventLog,
    readonly clock: Clock,
  ) {
    this.#rows = new Table(
      db,
      'sessions',
      SessionRow,
      [...JSON_COLUMNS, 'stopCause', 'exitCause', 'failure', 'meters'],
      CACHED_ROWS,
    );
    this.#bindings = new Table(db, 'bindings', BindingRow);
    this.screens = new LastScreens(db, clock);
    db.function('folded', { deterministic: true }, (text) => fold(String(text)));
    db.function('agentLabel', (adapter: string) => labelOf(adapter));
    db.function('describeEnd', (cause: string | null) =>
      describeEndOf({ exitCause: parseJson(cause ?? '', EndCause) }),
    );
  }

  select(selector: string): SessionRow {
    return selectSession(this.#rows, selector);
  }

  selectIn(workspaceId: WorkspaceId, selector: string): SessionRow {
    return selectSession(this.#rows, selector, workspaceId);
  }

  find(id: SessionId): SessionRow | undefined {
    return this.#rows.get(id);
  }

  list(): Session[] {
    return this.#rows.select(`WHERE agent != ? ${LATEST_FIRST}`, JOB_AGENT).map(toSession);
  }

  /** Those that run or are not archived, and any others among `ids`. */
  current(ids: string[]): SessionRow[] {
    const wanted = `SELECT number FROM sessions INDEXED BY currentSessions WHERE archivedAt IS NULL
      UNION SELECT number FROM sessions WHERE process IN ('starting', 'live')
      UNION SELECT number FROM sessions WHERE id IN (SELECT value FROM json_each(?))`;
    return this.#rows.select(`WHERE number IN (${wanted}) ${LATEST_FIRST}`, JSON.stringify(ids));
  }

  archived(filter: string, limit: number): { total: number; sessions: Session[] } {
    const words = wordsOf(filter);
    const shown = `concat_ws(' ', title, '@' || number, agent, agentLabel(launch -> 'adapter'), role,
      worktree ->> 'branch', describeEnd(exitCause),
      (SELECT concat_ws(' ', path, branch) FROM workspaces WHERE id = workspaceId))`;
    const where = ['archivedAt IS NOT NULL', ...words.map(() => `instr(folded(${shown}), ?)`)].join(' AND ');
    return {
      total:
        prepared<[], number>(this.db, 'SELECT count(*) FROM sessions WHERE archivedAt IS NOT NULL').pluck().get() ?? 0,
      sessions: this.#rows.select(`WHERE ${where} ${LATEST_FIRST} LIMIT ?`, ...words, limit).map(toSession),
    };
  }

  /** The oldest session that was archived, and had ended, before that time. */
  oldestArchived(before: number): SessionRow | undefined {
    return this.#rows.select(`WHERE ${ARCHIVED_BEFORE} ORDER BY lastActivityAt LIMIT 1`, before, before)[0];
  }

  countArchived(before: number): number {
    const count = prepared<number[], number>(this.db, `SELECT count(*) FROM sessions WHERE ${ARCHIVED_BEFORE}`);
    return count.pluck().get(before, before) ?? 0;
  }

  running(): SessionRow[] {
    return this.#rows.select("WHERE process IN ('starting', 'live')");
  }

  lost(): SessionRow[] {
    return this.#rows.select("WHERE process = 'lost' AND stopCause IS NULL AND archivedAt IS NULL");
  }

  /** The sessions that hold or have held a conversation, newest first. */
  byConversation(nativeId: string): SessionRow[] {
    return this.#rows.select(
      "WHERE coalesce(binding ->> 'nativeId', launch ->> 'nativeId') = ? ORDER BY number DESC",
      nativeId,
    );
  }

  bindingHistory(id: SessionId): z.infer<typeof BindingRecord>[] {
    return this.#bindings.select('WHERE sessionId = ? ORDER BY rowid', id).map((row) => BindingRecord.parse(row));
  }

  /** A workspace's group: its sessions that are not archived, oldest first. */
  membersOf(workspaceId: WorkspaceId): SessionRow[] {
    return this.#rows.select('WHERE workspaceId = ? AND archivedAt IS NULL ORDER BY number', workspaceId);
  }

  ofAgent(agent: string): SessionRow[] {
    return this.#rows.select('INDEXED BY currentSessions WHERE archivedAt IS NULL AND agent = ?', agent);
  }

  configHomesOf(agent: string): string[] {
    return prepared<[string], string>(this.db, "SELECT DISTINCT launch ->> 'configHome' FROM sessions WHERE agent = ?")
      .pluck()
      .all(agent);
  }

  inWorktree(id: string): SessionRow[] {
    return this.#rows.select("WHERE worktree IS NOT NULL AND worktree ->> 'id' = ?", id);
  }

  byToken(token: string): SessionRow | undefined {
    return this.#rows.select('WHERE tokenHash = ?', sha256(token))[0];
  }

  /** "Shell", then "Shell 2", and so on within a workspace. */
  unusedTitle(label: string, workspaceId: WorkspaceId): string {
    const taken = new Set(this.membersOf(workspaceId).map((row) => row.title));
    let title = label;
    for (let count = 2; taken.has(title); count++) title = `${label} ${count}`;
    return title;
  }

  insert(row: Partial<SessionRow>): SessionRow {
    return this.events.commit(() => this.#announce(this.#rows.insert(row)));
  }

  update(id: SessionId, patch: Partial<SessionRow>): SessionRow {
    const row = this.select(id);
    const changes = effectiveChange(row, patch, this.clock.now());
    if (Object.keys(changes).length === 0) return row;
    return this.events.commit(() => {
      const { binding } = changes;
      if (binding && binding.nativeId !== row.binding?.nativeId) {
        const { nativeId, source, process } = binding;
        this.#bindings.insert({
          id: randomUUID(),
          sessionId: id,
          nativeId,
          source,
          pid: process.pid,
          since: this.clock.now(),
        });
      }
      // A failure is retried only in the conversation that had it.
      if (binding && row.binding && binding.nativeId !== row.binding.nativeId) changes.failure = null;
      const changed = this.#rows.update(id, changes);
      this.changes.emit('changed', row, changed);
      // Clients hear only of what they can see.
      return isDeepStrictEqual(toSession(changed), toSession(row)) ? changed : this.#announce(changed);
    });
  }

  markRead(id: SessionId): SessionRow {
    return this.events.commit(() => {
      this.changes.emit('seen', id);
      return this.update(id, { unread: false });
    });
  }

  /** A prompt counts as activity, and the first one gives a title. */
  notePrompt(id: SessionId, text: string): void {
    const titled = applyObservation(this.select(id), { title: { text, source: 'prompt' } });
    this.update(id, { ...titled, lastActivityAt: this.clock.now() });
  }

  /** Puts every session in the workspace that now holds its folder. */
  regroup(workspaceOf: (cwd: string) => string | null): void {
    for (const cwd of prepared<[], string>(this.db, 'SELECT DISTINCT cwd FROM sessions').pluck().all()) {
      const workspaceId = workspaceOf(cwd);
      for (const { id } of this.#rows.select('WHERE cwd = ? AND workspaceId IS NOT ?', cwd, workspaceId))
        this.update(id, { workspaceId });
    }
  }

  delete({ id, workspaceId, createdAt }: SessionRow): void {
    removeCopiesSince(this.db.name, createdAt);
    this.events.commit((emit) => {
      this.#rows.delete(id);
      this.events.forget(id);
      emit({ type: 'session.removed', id, workspaceId });
    });
  }

  #announce(row: SessionRow): SessionRow {
    this.events.commit((emit) => emit({ type: 'session.saved', session: toSession(row) }, row.id));
    return row;
  }
}
