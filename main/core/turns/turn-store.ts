import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { CockpitError } from '../../../shared/contract/errors';
import { Turn } from '../../../shared/features/turns/model';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import type { Ledger } from '../../foundation/store/ledger';
import { Table } from '../../foundation/store/table';
import type { SessionStore } from '../sessions/session-store';
import type { Deliveries } from './deliveries';
import { transition, type TurnNews } from './transition';
import { TurnRow } from './turn-row';

const NEEDS_ATTENTION = ['waiting', 'stalled', 'uncertain'];

/** The stored side of turns. A change commits with its event, its ledger entry and any callback that it causes. */
export class TurnStore {
  /** Called for every change, also one that clients cannot see. */
  onChange: () => void = () => undefined;
  readonly #rows: Table<TurnRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly ledger: Ledger,
    private readonly deliveries: Deliveries,
    private readonly sessions: SessionStore,
  ) {
    this.#rows = new Table(db, 'turns', TurnRow, ['result']);
  }

  find(id: string): TurnRow | undefined {
    return this.#rows.get(id);
  }

  get(id: string): TurnRow {
    const row = this.find(id);
    if (!row) throw new CockpitError('TURN_NOT_FOUND', `There is no turn "${id}". See: wheelhouse turn list SESSION`);
    return row;
  }

  byNativeKey(sessionId: string, key: string): TurnRow | undefined {
    return this.#rows.select('WHERE sessionId = ? AND nativeKey = ?', sessionId, key)[0];
  }

  of(sessionId: string): TurnRow[] {
    return this.#rows.select('WHERE sessionId = ? ORDER BY rowid', sessionId);
  }

  /** Those that have not ended, oldest first. */
  open(sessionId?: string): TurnRow[] {
    if (sessionId === undefined) return this.#rows.select('INDEXED BY openTurns WHERE endedAt IS NULL ORDER BY rowid');
    return this.#rows.select('INDEXED BY openTurns WHERE endedAt IS NULL AND sessionId = ? ORDER BY rowid', sessionId);
  }

  /** Whether a turn that was open at that time was cancelled. */
  wasCancelled(sessionId: string, at: number): boolean {
    const where = 'sessionId = ? AND cancelRequestedAt IS NOT NULL AND createdAt <= ? AND coalesce(endedAt >= ?, true)';
    return this.#rows.select(`WHERE ${where} LIMIT 1`, sessionId, at, at).length > 0;
  }

  toTurn(row: TurnRow): Turn {
    const callback =
      row.callbackUrl === null
        ? null
        : { origin: new URL(row.callbackUrl).origin, deliveries: this.deliveries.of(row.id) };
    return Turn.parse({ ...row, callback });
  }

  insert(fields: Partial<TurnRow>): TurnRow {
    return this.events.commit(() => {
      const row = this.#rows.insert({ id: randomUUID(), createdAt: Date.now(), ...fields });
      if (row.state === 'queued') this.ledger.prepare(row.id, 'turn');
      return this.announce(row);
    });
  }

  apply(id: string, news: TurnNews): TurnRow {
    const before = this.get(id);
    return this.update(before, transition(before, news, Date.now()));
  }

  update(before: TurnRow, patch: Partial<TurnRow>): TurnRow {
    if (isDeepStrictEqual({ ...before, ...patch }, before)) return before;
    return this.events.commit(() => {
      const row = this.#rows.update(before.id, patch);
      this.onChange();
      if ((row.origin === 'cockpit' || row.origin === 'integration') && row.sentAt !== null) {
        this.ledger.mark(
          row.id,
          row.nativeKey !== null ? 'confirmed' : row.state === 'sent' ? 'dispatched' : 'unknown',
        );
      }
      const ended = before.endedAt === null && row.endedAt !== null;
      if (ended && (row.state === 'completed' || row.state === 'failed'))
        this.sessions.update(row.sessionId, { unread: true });
      const calls =
        NEEDS_ATTENTION.includes(row.state) &&
        (row.state !== before.state || (row.approvalId !== null && row.approvalId !== before.approvalId));
      if (row.callbackUrl !== null && (ended || calls))
        this.deliveries.add(ended ? 'completion' : 'attention', this.toTurn(row));
      return isDeepStrictEqual(this.toTurn(row), this.toTurn(before)) ? row : this.announce(row);
    });
  }

  announce(row: TurnRow): TurnRow {
    this.events.commit((emit) => emit({ type: 'turn.saved', turn: this.toTurn(row) }, row.sessionId));
    return row;
  }
}
