import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { TurnId } from '../../../shared/contract/ids';
import { Delivery, type Turn } from '../../../shared/features/turns/model';
import type { Clock } from '../../foundation/clock/clock';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

/** The waits after each failed attempt. */
const RETRY_DELAYS_MS = [1_000, 5_000, 30_000, 120_000, 600_000, 3_600_000];

const DeliveryRow = Delivery.extend({ turnId: z.string(), body: z.string() });
export type DeliveryRow = z.infer<typeof DeliveryRow>;

/** A wait longer than the one it was given means that the clock was set back, and is over. */
export function dueIn(
  { attempts, nextAttemptAt }: Pick<DeliveryRow, 'attempts' | 'nextAttemptAt'>,
  now: number,
): number {
  const left = (nextAttemptAt ?? now) - now;
  return left > (RETRY_DELAYS_MS[attempts - 1] ?? 0) ? 0 : left;
}

/** The events that are to be posted to turns' callback URLs. */
export class Deliveries {
  readonly #rows: Table<DeliveryRow>;

  constructor(
    db: Database,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'deliveries', DeliveryRow);
  }

  add(event: DeliveryRow['event'], { id: turnId, sessionId, state, reason, approvalId, result }: Turn): void {
    const id = randomUUID();
    const body = JSON.stringify({
      id,
      event,
      sessionId,
      turnId,
      state,
      reason,
      approvalId,
      result,
      at: this.clock.now(),
    });
    this.#rows.insert({ id, turnId, event, body, state: 'pending', attempts: 0, nextAttemptAt: this.clock.now() });
  }

  of(turnId: TurnId): DeliveryRow[] {
    return this.#rows.select('WHERE turnId = ? ORDER BY rowid', turnId);
  }

  /** Those that still have an attempt coming, oldest first. */
  pending(): DeliveryRow[] {
    return this.#rows.select('INDEXED BY deliveriesDue WHERE nextAttemptAt IS NOT NULL ORDER BY rowid');
  }

  recordAttempt({ id, attempts }: DeliveryRow, error: string | null): void {
    if (!this.#rows.get(id)) return;
    const delayMs = error === null ? undefined : RETRY_DELAYS_MS[attempts];
    const state = error === null ? 'delivered' : delayMs === undefined ? 'failed' : 'pending';
    this.#rows.update(id, {
      state,
      attempts: attempts + 1,
      lastError: error,
      nextAttemptAt: delayMs === undefined ? null : this.clock.now() + delayMs,
    });
  }

  retryNow(turnId: TurnId): number {
    const undelivered = this.of(turnId).filter(({ state }) => state !== 'delivered');
    for (const { id } of undelivered) this.#rows.update(id, { state: 'pending', nextAttemptAt: this.clock.now() });
    return undelivered.length;
  }
}
