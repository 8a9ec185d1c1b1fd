import { createHmac } from 'node:crypto';
import type { TurnId } from '../../../shared/contract/ids';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import { lastingSecret } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import { post } from '../../foundation/http/post';
import { inBackground } from '../../foundation/log/log';
import { dueIn, type Deliveries, type DeliveryRow } from './deliveries';
import type { TurnStore } from './turn-store';

function postSigned(address: string, { id, body }: DeliveryRow, secret: string): Promise<string | null> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    'Content-Type': 'application/json',
    'Wheelhouse-Delivery': id,
    'Wheelhouse-Timestamp': timestamp,
    'Wheelhouse-Signature': `sha256=${createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex')}`,
  };
  return post(address, headers, body);
}

/** Posts the deliveries: each turn's events in order, at least once, and no receiver holding up another. */
export class Callbacks {
  readonly #timer: ClockTimer;
  readonly #busyTurns = new Set<string>();
  #secret = '';
  #closed = false;

  constructor(
    private readonly deliveries: Deliveries,
    private readonly turns: TurnStore,
    private readonly events: EventLog,
    private readonly secretFile: string,
    private readonly clock: Clock,
  ) {
    this.#timer = clock.timer('send callbacks', () => this.#sendDue());
  }

  async start(): Promise<void> {
    this.#secret = await lastingSecret(this.secretFile);
    this.events.subscribe(({ event }) => event.type === 'turn.saved' && event.turn.callback && this.#timer.start(0));
    this.#timer.start(0);
  }

  retry(turnId: TurnId): void {
    const row = this.turns.get(turnId);
    this.events.commit(() => {
      if (this.deliveries.retryNow(turnId) === 0)
        throw new CockpitError('NOTHING_TO_RETRY', 'That turn has no undelivered callback.');
      this.turns.announce(row);
    });
  }

  close(): void {
    this.#closed = true;
  }

  #sendDue(): void {
    const seen = new Set(this.#busyTurns);
    let soonest = Infinity;
    for (const delivery of this.deliveries.pending()) {
      if (seen.has(delivery.turnId)) continue;
      seen.add(delivery.turnId);
      const waitMs = dueIn(delivery, this.clock.now());
      if (waitMs > 0) soonest = Math.min(soonest, waitMs);
      else inBackground('send a callback', this.#attempt(delivery));
    }
    if (soonest < Infinity) this.#timer.start(soonest);
  }

  async #attempt(delivery: DeliveryRow): Promise<void> {
    const { turnId } = delivery;
    this.#busyTurns.add(turnId);
    const error = await postSigned(this.turns.get(turnId).callbackUrl ?? '', delivery, this.#secret);
    this.#busyTurns.delete(turnId);
    const turn = !this.#closed && this.turns.find(turnId);
    if (!turn) return;
    this.events.commit(() => {
      this.deliveries.recordAttempt(delivery, error);
      this.turns.announce(turn);
    });
  }
}
