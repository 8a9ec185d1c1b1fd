import type { SessionId } from '../../../shared/contract/ids';
import { isReachable } from '../../../shared/features/sessions/model';
import { MAX_TURN_BYTES } from '../../../shared/features/turns/model';
import { revealControls } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { checkMessage } from '../../agents/check-message';
import { adapterOf } from '../../agents/registry';
import type { EventLog } from '../../foundation/events/event-log';
import type { SessionStore } from '../sessions/session-store';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';

// Both ends of a message matter: the first says what it is, the last how to reply.
const KEPT_AT_EACH_END = 8_000;
const GAP = '[This is too long for one message. Read all of it with your wheelhouse tools.]';

function shortened(given: string): string {
  const text = revealControls(given);
  if (Buffer.byteLength(text) <= MAX_TURN_BYTES) return text;
  const characters = Array.from(text);
  return [characters.slice(0, KEPT_AT_EACH_END).join(''), GAP, characters.slice(-KEPT_AT_EACH_END).join('')].join(
    '\n\n',
  );
}

export interface Notice {
  sessionId: SessionId;
  kind: string;
  text: string;
  /** The only conversation that may get it. */
  nativeId?: string;
}

/** The kind of notice that answers a parked request. It goes before the messages that were queued behind that. */
export const PARKED_ANSWER = 'parked-answer';

/**
 * The cockpit's own messages to sessions, about a task, job, run or request: their subject. Each is a turn from the
 * transaction that causes it on, and is deferred while it is held or its session is unreachable.
 */
export class Notices {
  constructor(
    private readonly turns: TurnStore,
    private readonly sessions: SessionStore,
    private readonly events: EventLog,
  ) {}

  start(): void {
    const releaseFor = (sessionId: SessionId): void =>
      this.turns.deferred('unreachable', sessionId).forEach((turn) => this.#release(turn));
    this.events.subscribe(
      ({ event }) => event.type === 'session.saved' && isReachable(event.session) && releaseFor(event.session.id),
    );
    for (const turn of this.turns.deferred('unreachable')) this.#release(turn);
  }

  add(subjectId: string, { sessionId, kind, text, nativeId }: Notice, held = false): void {
    if (!this.sessions.find(sessionId)) return;
    const turn = this.turns.enqueue({
      sessionId,
      subjectId,
      kind,
      nativeId,
      text: shortened(text),
      deferred: held ? 'held' : 'unreachable',
    });
    if (!held) this.#release(turn);
  }

  latest(subjectId: string, sessionId: SessionId): TurnRow | undefined {
    return this.turns.where('subjectId = ? AND sessionId = ?', subjectId, sessionId).at(-1);
  }

  /** Oldest first. */
  allTo(sessionId: SessionId, kinds: string[]): TurnRow[] {
    return this.turns.where(
      'sessionId = ? AND kind IN (SELECT value FROM json_each(?))',
      sessionId,
      JSON.stringify(kinds),
    );
  }

  unsent(subjectId: string): TurnRow[] {
    return this.turns.where('subjectId = ? AND sentAt IS NULL', subjectId);
  }

  /** Holding takes a subject's messages out of their sessions' queues, to be sent later. */
  setHeld(subjectId: string, held: boolean): void {
    for (const turn of this.unsent(subjectId).filter(({ deferred }) => (deferred === 'held') !== held)) {
      if (held) this.turns.defer(turn, 'held', 'Held back, since its task was paused or closed');
      else this.#release(turn);
    }
  }

  /** Without `kinds`, all that have not left. */
  withdraw(subjectId: string, kinds?: string[]): void {
    for (const turn of this.unsent(subjectId))
      if (kinds?.includes(turn.kind ?? '') ?? true) this.turns.withdraw(turn, 'It is no longer needed');
  }

  #release({ id, sessionId, text }: TurnRow): void {
    const session = this.sessions.select(sessionId);
    if (!isReachable(session)) return this.turns.setDeferred(id, 'unreachable');
    this.events.commit(() => {
      this.turns.setDeferred(id, null);
      try {
        checkMessage(text, adapterOf(session.launch));
      } catch (error) {
        this.turns.apply(id, { kind: 'ended', state: 'failed', reason: toFailure(error).message });
      }
    });
  }
}
