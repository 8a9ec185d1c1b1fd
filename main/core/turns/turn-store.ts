import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { SessionId, TurnId } from '../../../shared/contract/ids';
import { gistOf } from '../../../shared/features/transcripts/latest';
import { Turn } from '../../../shared/features/turns/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { currentOrigin } from '../../foundation/events/origin';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { SessionStore } from '../sessions/session-store';
import type { Deliveries } from './deliveries';
import { transition, type TurnEvent } from './transition';
import { failureOf, reasonOf, TurnRow } from './turn-row';

const NEEDS_ATTENTION = ['waiting', 'stalled', 'uncertain'];

const ifAny = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);

/** Where others may hold a turn up, by adding to `work`: before it is written, and before a waiter is told of its end. */
type TurnEdges = EventEmitter<Record<'writing' | 'reporting', [turn: TurnRow, work: Promise<unknown>[]]>>;

/** The stored side of turns. A change commits with its event and any callback that it causes. */
export class TurnStore {
  /** Tells of each turn that enters a queue, and of every change, within its transaction. */
  readonly changes = new EventEmitter<{ added: [TurnRow]; changed: [before: TurnRow, after: TurnRow] }>();
  readonly edges: TurnEdges = new EventEmitter();
  /** Tells of a turn just before its first byte leaves. A listener that throws fails it, unsent. */
  readonly checks = new EventEmitter<{ dispatching: [TurnRow] }>();
  readonly #rows: Table<TurnRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly deliveries: Deliveries,
    private readonly sessions: SessionStore,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'turns', TurnRow, ['result', 'failure', 'images', 'steering', 'sender']);
  }

  find(id: TurnId): TurnRow | undefined {
    return this.#rows.get(id);
  }

  get(id: TurnId): TurnRow {
    const row = this.find(id);
    if (!row) throw new CockpitError('TURN_NOT_FOUND', `There is no turn "${id}". See: wheelhouse turn list SESSION`);
    return row;
  }

  byNativeKey(sessionId: SessionId, key: string): TurnRow | undefined {
    return this.#rows.select('WHERE sessionId = ? AND nativeKey = ?', sessionId, key)[0];
  }

  /** Oldest first. `condition` is SQL from the source. */
  where(condition: string, ...values: string[]): TurnRow[] {
    return this.#rows.select(`WHERE ${condition} ORDER BY rowid`, ...values);
  }

  of(sessionId: SessionId): TurnRow[] {
    return this.where('sessionId = ? AND deferred IS NULL', sessionId);
  }

  /** The last that has left the queue, or else the first in it. */
  latest(sessionId: SessionId): TurnRow | undefined {
    const [sent] = this.#rows.select(
      'WHERE sessionId = ? AND sentAt IS NOT NULL ORDER BY rowid DESC LIMIT 1',
      sessionId,
    );
    return sent ?? this.open(sessionId)[0];
  }

  /** Those that have not ended, oldest first. */
  open(sessionId?: SessionId): TurnRow[] {
    const open = 'INDEXED BY openTurns WHERE endedAt IS NULL AND deferred IS NULL';
    if (sessionId === undefined) return this.#rows.select(`${open} ORDER BY rowid`);
    return this.#rows.select(`${open} AND sessionId = ? ORDER BY rowid`, sessionId);
  }

  deferred(why: 'held' | 'unreachable', sessionId?: SessionId): TurnRow[] {
    const deferred = 'INDEXED BY openTurns WHERE endedAt IS NULL AND deferred = ?';
    if (sessionId === undefined) return this.#rows.select(`${deferred} ORDER BY rowid`, why);
    return this.#rows.select(`${deferred} AND sessionId = ? ORDER BY rowid`, why, sessionId);
  }

  toTurn(row: TurnRow): Turn {
    const callback =
      row.callbackUrl === null
        ? null
        : { origin: new URL(row.callbackUrl).origin, deliveries: this.deliveries.of(row.id) };
    return Turn.parse({
      ...row,
      images: ifAny(row.images),
      steering: ifAny(row.steering),
      reason: reasonOf(row),
      callback,
    });
  }

  /** Puts a message in its session's queue, from which `TurnWriter` takes it. */
  enqueue(fields: Pick<TurnRow, 'sessionId' | 'text'> & Partial<TurnRow>): TurnRow {
    return this.events.commit(() => {
      if (!fields.deferred) this.sessions.notePrompt(fields.sessionId, fields.text);
      const sender = currentOrigin();
      const from = sender.kind === 'integration' ? { origin: sender.kind, sender } : { origin: 'cockpit' as const };
      return this.insert({ ...from, state: 'queued', ...fields });
    });
  }

  insert(fields: Partial<TurnRow>): TurnRow {
    return this.events.commit(() => {
      const row = this.#rows.insert({ id: randomUUID(), createdAt: this.clock.now(), ...fields });
      return row.deferred ? row : this.#admit(row);
    });
  }

  /** For a notice that is deferred. With null it enters the queue. */
  setDeferred(id: TurnId, deferred: TurnRow['deferred']): void {
    const row = this.#rows.update(id, { deferred, createdAt: this.clock.now() });
    if (deferred) return;
    this.sessions.notePrompt(row.sessionId, row.text);
    this.#admit(row);
  }

  /** Takes an unsent notice out of the queue for now. Clients see it cancelled, and a copy waits. */
  defer(turn: TurnRow, deferred: 'held' | 'unreachable', reason: string): void {
    const { sessionId, origin, sender, text, subjectId, kind } = turn;
    this.events.commit(() => {
      this.withdraw(turn, reason);
      this.enqueue({ sessionId, origin, sender, text, subjectId, kind, deferred });
    });
  }

  /** Takes an unsent notice out of the queue for good. */
  withdraw({ id, deferred }: TurnRow, reason: string): void {
    if (deferred) return this.#rows.delete(id);
    this.#rows.update(id, { subjectId: null, kind: null });
    this.apply(id, { kind: 'ended', state: 'cancelled', reason });
  }

  apply(id: TurnId, event: TurnEvent): TurnRow {
    const before = this.get(id);
    return this.update(before, transition(before, event, this.clock.now()));
  }

  update(before: TurnRow, patch: Partial<TurnRow>): TurnRow {
    if (isDeepStrictEqual({ ...before, ...patch }, before)) return before;
    return this.events.commit(() => {
      const row = this.#rows.update(before.id, patch);
      if (before.sentAt === null && row.sentAt !== null) this.sessions.update(row.sessionId, { failure: null });
      const ended = before.endedAt === null && row.endedAt !== null;
      if (ended && (row.state === 'completed' || row.state === 'failed'))
        this.sessions.update(row.sessionId, {
          unread: true,
          failure: failureOf(row),
          latest: gistOf(row.result?.message ?? ''),
        });
      this.changes.emit('changed', before, row);
      const calls =
        NEEDS_ATTENTION.includes(row.state) &&
        (row.state !== before.state || (row.approvalId !== null && row.approvalId !== before.approvalId));
      if (row.callbackUrl !== null && (ended || calls))
        this.deliveries.add(ended ? 'completion' : 'attention', this.toTurn(row));
      return isDeepStrictEqual(this.toTurn(row), this.toTurn(before)) ? row : this.announce(row);
    });
  }

  async pass(edge: 'writing' | 'reporting', turn: TurnRow): Promise<void> {
    const work: Promise<unknown>[] = [];
    this.edges.emit(edge, turn, work);
    await Promise.all(work);
  }

  announce(row: TurnRow): TurnRow {
    this.events.commit((emit) => emit({ type: 'turn.saved', turn: this.toTurn(row) }, row.sessionId));
    return row;
  }

  #admit(row: TurnRow): TurnRow {
    this.announce(row);
    // Claude Code goes on by itself once a limit resets, and so may the operator.
    for (const { id, state, notBefore } of this.open(row.sessionId))
      if (notBefore !== null && state === 'queued' && id !== row.id)
        this.apply(id, { kind: 'ended', state: 'cancelled', reason: 'The session went on before it was due' });
    if (row.notBefore === null) this.sessions.update(row.sessionId, { failure: null });
    this.changes.emit('added', row);
    return row;
  }
}
