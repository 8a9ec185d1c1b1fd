import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { Origin } from '../../../shared/contract/origin';
import { MAX_TURN_BYTES } from '../../../shared/features/turns/model';
import { revealControls } from '../../../shared/lib/text';
import { currentOrigin } from '../../foundation/events/origin';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { SessionStore } from '../sessions/session-store';
import type { TurnStore } from './turn-store';

// Both ends of a message matter: the first says what it is, the last how to reply.
const KEPT_AT_EACH_END = 8_000;
const GAP = '[This is too long for one message. Read all of it with your wheelhouse tools.]';

const MessageRow = z.object({
  id: z.string(),
  /** The task, job or run that it is about. */
  subjectId: z.string(),
  sessionId: z.string(),
  kind: z.string(),
  origin: Origin,
  text: z.string(),
  held: z.boolean(),
  /** Set in the transaction that makes the turn. From there the turn's own ledger sees that it is written once. */
  turnId: z.string().nullable(),
  /** Why it could not become a turn. */
  failure: z.string().nullable(),
});
export type MessageRow = z.infer<typeof MessageRow>;

function asTurn(given: string): string {
  const text = revealControls(given);
  if (Buffer.byteLength(text) <= MAX_TURN_BYTES) return text;
  const characters = Array.from(text);
  return [characters.slice(0, KEPT_AT_EACH_END).join(''), GAP, characters.slice(-KEPT_AT_EACH_END).join('')].join(
    '\n\n',
  );
}

/** The cockpit's own messages to sessions. Each is stored with the change that causes it, and waits for its session. */
export class Outbox {
  /** Called when one may have become due. */
  onChange: () => void = () => undefined;
  readonly #rows: Table<MessageRow>;

  constructor(
    db: Database,
    private readonly turns: TurnStore,
    private readonly sessions: SessionStore,
  ) {
    this.#rows = new Table(db, 'messages', MessageRow, ['origin', 'held']);
  }

  add(subjectId: string, { sessionId, kind, text }: Pick<MessageRow, 'sessionId' | 'kind' | 'text'>): void {
    if (!this.sessions.find(sessionId)) return;
    this.#rows.insert({ id: randomUUID(), subjectId, sessionId, kind, origin: currentOrigin(), text: asTurn(text) });
    this.onChange();
  }

  find(id: string): MessageRow | undefined {
    return this.#rows.get(id);
  }

  byTurn(turnId: string): MessageRow | undefined {
    return this.#rows.select('WHERE turnId = ?', turnId)[0];
  }

  update(id: string, patch: Partial<MessageRow>): void {
    this.#rows.update(id, patch);
    this.onChange();
  }

  /** Those that are to become turns, oldest first. */
  waiting(): MessageRow[] {
    return this.#rows.select("WHERE turnId IS NULL AND failure IS NULL AND held = 'false' ORDER BY rowid");
  }

  latest(subjectId: string, sessionId: string): MessageRow | undefined {
    return this.#rows.select(
      'WHERE subjectId = ? AND sessionId = ? ORDER BY rowid DESC LIMIT 1',
      subjectId,
      sessionId,
    )[0];
  }

  /** Oldest first, without those that could not become turns. */
  allTo(sessionId: string, kind: string): MessageRow[] {
    return this.#rows.select('WHERE sessionId = ? AND kind = ? AND failure IS NULL ORDER BY rowid', sessionId, kind);
  }

  /** Those that have not left, whether or not they are turns already. */
  unsent(subjectId: string): MessageRow[] {
    return this.#rows.select(
      'WHERE subjectId = ? AND (SELECT sentAt FROM turns WHERE turns.id = turnId) IS NULL',
      subjectId,
    );
  }

  /** Holding takes a subject's messages out of their sessions' queues, to be sent later. */
  setHeld(subjectId: string, held: boolean): void {
    for (const { id, turnId } of this.unsent(subjectId).filter((message) => message.held !== held)) {
      this.update(id, { held, turnId: null });
      this.#dequeue(turnId, 'Held back, since its task was paused or closed');
    }
  }

  /** Without `kinds`, all that have not left. */
  withdraw(subjectId: string, kinds?: string[]): void {
    for (const { id, turnId } of this.unsent(subjectId).filter(({ kind }) => kinds?.includes(kind) ?? true)) {
      this.#rows.delete(id);
      this.#dequeue(turnId, 'It is no longer needed');
    }
  }

  forget(subjectId: string): void {
    this.withdraw(subjectId);
    for (const { id } of this.#rows.select('WHERE subjectId = ?', subjectId)) this.#rows.delete(id);
  }

  #dequeue(turnId: string | null, reason: string): void {
    if (turnId) this.turns.apply(turnId, { kind: 'ended', state: 'cancelled', reason });
  }
}
