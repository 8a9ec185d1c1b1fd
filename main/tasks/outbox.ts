import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { Origin } from '../../shared/model/origin';
import { currentOrigin } from '../events/origin';
import type { SessionStore } from '../sessions/session-store';
import type { Database } from '../store/database';
import { Table } from '../store/table';
import type { TurnStore } from '../turns/turn-store';
import type { Message } from './change';

const MessageRow = z.object({
  id: z.string(),
  taskId: z.string(),
  sessionId: z.string(),
  kind: z.enum(['brief', 'revision', 'review', 'note']),
  origin: Origin,
  text: z.string(),
  /** Set in the transaction that makes the turn. From there the turn's own ledger sees that it is written once. */
  turnId: z.string().nullable(),
  /** Why it could not become a turn. */
  failure: z.string().nullable(),
});
export type MessageRow = z.infer<typeof MessageRow>;

/** The messages of tasks to their sessions. */
export class Outbox {
  readonly #rows: Table<MessageRow>;

  constructor(
    db: Database,
    private readonly turns: TurnStore,
    private readonly sessions: SessionStore,
  ) {
    this.#rows = new Table(db, 'taskMessages', MessageRow, ['origin']);
  }

  add(taskId: string, message: Message): void {
    if (this.sessions.find(message.sessionId))
      this.#rows.insert({ id: randomUUID(), taskId, origin: currentOrigin(), ...message });
  }

  find(id: string): MessageRow | undefined {
    return this.#rows.get(id);
  }

  update(id: string, patch: Partial<MessageRow>): void {
    this.#rows.update(id, patch);
  }

  /** Those of open tasks that are no turn yet, oldest first. */
  waiting(): MessageRow[] {
    const ofOpenTask = "(SELECT status FROM tasks WHERE tasks.id = taskId) = 'open'";
    return this.#rows.select(
      `INDEXED BY unsentTaskMessages WHERE turnId IS NULL AND failure IS NULL AND ${ofOpenTask} ORDER BY rowid`,
    );
  }

  latest(taskId: string, sessionId: string): MessageRow | undefined {
    return this.#rows.select('WHERE taskId = ? AND sessionId = ? ORDER BY rowid DESC LIMIT 1', taskId, sessionId)[0];
  }

  /** Those that have not left, whether or not they are queued turns already. */
  unsent(taskId: string): MessageRow[] {
    return this.#rows.select(
      "WHERE taskId = ? AND (turnId IS NULL OR (SELECT state FROM turns WHERE turns.id = turnId) = 'queued')",
      taskId,
    );
  }

  /** Takes a task's messages out of their sessions' queues, to be sent later. */
  holdBack(taskId: string): void {
    for (const message of this.unsent(taskId)) {
      this.#dequeue(message, 'Held back, since its task was paused or closed');
      this.#rows.update(message.id, { turnId: null });
    }
  }

  withdraw(taskId: string, kinds: Message['kind'][]): void {
    for (const message of this.unsent(taskId).filter(({ kind }) => kinds.includes(kind))) {
      this.#dequeue(message, 'Its task has moved on');
      this.#rows.delete(message.id);
    }
  }

  #dequeue({ turnId }: MessageRow, reason: string): void {
    if (turnId) this.turns.apply(turnId, { kind: 'ended', state: 'cancelled', reason });
  }
}
