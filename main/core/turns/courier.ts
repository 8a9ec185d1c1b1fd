import { toFailure } from '../../../shared/contract/errors';
import { isReachable } from '../../../shared/features/sessions/model';
import type { Turn } from '../../../shared/features/turns/model';
import { Timer } from '../../foundation/clock/timer';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { SessionStore } from '../sessions/session-store';
import type { MessageRow, Outbox } from './outbox';
import type { Turns } from './turns';

/** Makes turns of the messages in the outbox, each session's in order. */
export class Courier {
  /** Called when a message could not become a turn. */
  onFailure: () => void = () => undefined;
  readonly #round = new Timer('send messages', () => this.#deliver());
  readonly #busy = new Set<string>();
  #awaited = new Set<string>();
  #unsubscribe: (() => void) | undefined;

  constructor(
    private readonly outbox: Outbox,
    private readonly turns: Turns,
    private readonly sessions: SessionStore,
  ) {}

  start(events: EventLog): void {
    this.outbox.onChange = () => this.#round.start(0);
    this.#unsubscribe = events.subscribe(({ event }) => {
      if (event.type === 'session.saved' && this.#awaited.has(event.session.id)) this.#round.start(0);
      if (event.type === 'turn.saved') this.#keepForResume(event.turn);
    });
    this.#round.start(0);
  }

  close(): void {
    this.#unsubscribe?.();
    this.#round.dispose();
  }

  /** Stopping a session cancels its queued turns. One of ours never left, and goes when the session is back. */
  #keepForResume({ id, state, sentAt, sessionId }: Turn): void {
    const message = state === 'cancelled' && sentAt === null ? this.outbox.byTurn(id) : undefined;
    if (message && !isReachable(this.sessions.select(sessionId))) this.outbox.update(message.id, { turnId: null });
  }

  #deliver(): void {
    const waiting = this.outbox.waiting();
    this.#awaited = new Set(waiting.map(({ sessionId }) => sessionId));
    for (const message of waiting) {
      const { sessionId } = message;
      if (this.#busy.has(sessionId) || !this.#isDue(message.id)) continue;
      this.#busy.add(sessionId);
      const done = this.#hand(message).finally(() => {
        this.#busy.delete(sessionId);
        this.#round.start(0);
      });
      inBackground('send a message', done);
    }
  }

  #isDue(id: string): boolean {
    const message = this.outbox.find(id);
    return message?.turnId === null && !message.held && isReachable(this.sessions.select(message.sessionId));
  }

  async #hand({ id, sessionId, text, origin }: MessageRow): Promise<void> {
    try {
      await this.turns.send(this.sessions.select(sessionId), text, {
        origin: origin.kind === 'integration' ? 'integration' : 'cockpit',
        alsoRecord: (turn) => {
          if (!this.#isDue(id)) throw new Error('It was withdrawn meanwhile');
          this.outbox.update(id, { turnId: turn.id });
        },
      });
    } catch (error) {
      if (!this.#isDue(id)) return;
      this.outbox.update(id, { failure: toFailure(error).message });
      this.onFailure();
    }
  }
}
