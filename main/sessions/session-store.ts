import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { BindingRecord, type Session } from '../../shared/model/session';
import type { EventLog } from '../events/event-log';
import type { Database } from '../store/database';
import { Table } from '../store/table';
import { sha256 } from '../system/secrets';
import { effectiveChange } from './rules';
import { selectSession } from './selector';
import { SessionRow, toSession } from './session-row';

const LastScreen = z.object({ id: z.string(), text: z.string() });

const BindingRow = BindingRecord.extend({ id: z.string(), sessionId: z.string() });

export function sessionsTable(db: Database): Table<SessionRow> {
  return new Table(db, 'sessions', SessionRow, ['launch', 'terminal', 'binding', 'identity', 'ownProcesses', 'unread']);
}

/** The stored side of sessions. Every change goes out as an event. */
export class SessionStore {
  readonly #rows: Table<SessionRow>;
  readonly #bindings: Table<z.infer<typeof BindingRow>>;
  readonly #screens: Table<z.infer<typeof LastScreen>>;

  constructor(
    db: Database,
    private readonly events: EventLog,
  ) {
    this.#rows = sessionsTable(db);
    this.#bindings = new Table(db, 'bindings', BindingRow);
    this.#screens = new Table(db, 'lastScreens', LastScreen);
  }

  select(selector: string): SessionRow {
    return selectSession(this.#rows, selector);
  }

  list(): Session[] {
    return this.#rows.select('ORDER BY lastActivityAt DESC, number DESC').map(toSession);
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

  bindingHistory(id: string): z.infer<typeof BindingRecord>[] {
    return this.#bindings.select('WHERE sessionId = ? ORDER BY rowid', id).map((row) => BindingRecord.parse(row));
  }

  byToken(token: string): SessionRow | undefined {
    return this.#rows.select('WHERE tokenHash = ?', sha256(token))[0];
  }

  /** "Shell", then "Shell 2", and so on within a workspace. */
  unusedTitle(label: string, workspaceId: string): string {
    const siblings = this.#rows.select('WHERE workspaceId = ? AND archivedAt IS NULL', workspaceId);
    const taken = new Set(siblings.map((row) => row.title));
    let title = label;
    for (let count = 2; taken.has(title); count++) title = `${label} ${count}`;
    return title;
  }

  insert(row: Partial<SessionRow>): SessionRow {
    return this.events.commit(() => this.#announce(this.#rows.insert(row)));
  }

  update(id: string, patch: Partial<SessionRow>): SessionRow {
    const row = this.select(id);
    const changes = effectiveChange(row, patch, Date.now());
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
          since: Date.now(),
        });
      }
      const changed = this.#rows.update(id, changes);
      // Clients hear only of what they can see.
      return isDeepStrictEqual(toSession(changed), toSession(row)) ? changed : this.#announce(changed);
    });
  }

  /** Puts every session in the workspace that now holds its folder. */
  regroup(workspaceOf: (cwd: string) => string | null): void {
    const workspaceIds = new Map<string, string | null>();
    for (const { id, cwd, workspaceId } of this.#rows.select('')) {
      if (!workspaceIds.has(cwd)) workspaceIds.set(cwd, workspaceOf(cwd));
      if (workspaceIds.get(cwd) !== workspaceId) this.update(id, { workspaceId: workspaceIds.get(cwd) });
    }
  }

  delete(id: string): void {
    this.events.commit((emit) => {
      this.#rows.delete(id);
      this.events.forget(id);
      emit({ type: 'session.removed', id });
    });
  }

  lastScreen(id: string): string {
    return this.#screens.get(id)?.text ?? '';
  }

  saveScreen(id: string, text: string): void {
    this.#screens.replace({ id, text });
  }

  #announce(row: SessionRow): SessionRow {
    this.events.commit((emit) => emit({ type: 'session.saved', session: toSession(row) }, row.id));
    return row;
  }
}
