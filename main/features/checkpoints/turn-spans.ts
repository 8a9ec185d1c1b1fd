import type { SessionId } from '../../../shared/contract/ids';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Sessions } from '../../core/sessions/sessions';
import { isInProgress } from '../../core/turns/transition';
import type { TurnRow } from '../../core/turns/turn-row';
import type { TurnStore } from '../../core/turns/turn-store';
import type { Clock } from '../../foundation/clock/clock';
import { TICK_MS } from '../../foundation/files/change-time';
import { justAfterNow, justBeforeNow } from './file-times';
import type { OpenOptions, Recorder } from './recorder';
import type { RequestSpans } from './request-spans';
import type { Tables } from './tables';

/** How long a checkpoint may hold up a message. */
const MESSAGE_WAIT_MS = 5_000;
/** A turn that began longer ago than this was not seen to begin. */
const FRESH_MS = 5_000;
/** An agent's last write may follow its last record. */
const RECORD_LEAD_MS = 1_000;

interface Context {
  recorder: Recorder;
  requests: RequestSpans;
  tables: Tables;
  clock: Clock;
  sessions: Sessions;
  sessionStore: SessionStore;
  turnStore: TurnStore;
}

interface OpenTurn {
  id: string;
  /** For one from before a restart, which may have ended unseen: when its agent was last known to work on it. */
  lastSeenAt?: number;
}

/** Has checkpoints taken when a turn begins and ends. */
export class TurnSpans {
  readonly #turns = new Map<SessionId, OpenTurn>();

  constructor(private readonly context: Context) {
    const { recorder, tables, sessions, sessionStore, turnStore } = context;
    for (const { id, sessionId, at } of tables.spans.select("WHERE state = 'open' AND kind = 'turn'")) {
      const turn = turnStore.find(id);
      this.#turns.set(sessionId, { id, lastSeenAt: turn?.endedAt ?? turn?.quietSince ?? at });
      if (!turn || !isInProgress(turn.state)) this.#end(sessionId);
    }
    turnStore.edges.on('writing', (turn, work) => work.push(this.#beforeMessage(turn)));
    turnStore.edges.on('reporting', ({ sessionId }, work) => work.push(recorder.settled(sessionId)));
    // First, since the same record may end the turn.
    sessions.events.prependListener('turn', (sessionId, { updatedAt }) => {
      const turn = this.#turns.get(sessionId);
      if (turn?.lastSeenAt !== undefined) turn.lastSeenAt = Math.max(turn.lastSeenAt, updatedAt);
    });
    turnStore.changes.on('added', (turn) => this.#onTurn(turn));
    turnStore.changes.on('changed', (_before, turn) => this.#onTurn(turn));
    sessionStore.changes.on(
      'changed',
      (before, { id, workingIn }) => before.workingIn !== workingIn && this.#onMove(id),
    );
  }

  #begin(sessionId: SessionId, id: string, before: number, options: OpenOptions): Promise<void> {
    const { recorder } = this.context;
    this.#end(sessionId);
    this.#turns.set(sessionId, { id });
    recorder.relocate(sessionId);
    return recorder.open({ id, sessionId, kind: 'turn', files: null }, { at: before }, options);
  }

  #end(sessionId: SessionId): void {
    const turn = this.#turns.get(sessionId);
    if (!turn) return;
    this.#turns.delete(sessionId);
    const until = Math.min(justAfterNow(), this.#onDisk(turn.lastSeenAt ?? Infinity) + RECORD_LEAD_MS);
    this.context.recorder.end(sessionId, [turn.id, ...this.context.requests.takeAllowed(sessionId)], until);
  }

  #beforeMessage({ id, sessionId }: TurnRow): Promise<void> {
    const read = this.#begin(sessionId, id, Infinity, { waitMs: MESSAGE_WAIT_MS });
    // An earlier try to write it may have been refused.
    this.context.recorder.disown(sessionId, id);
    return read;
  }

  /** The time by the clock that dates files. */
  #onDisk(at: number): number {
    return Date.now() - (this.context.clock.now() - at);
  }

  #onTurn({ id, sessionId, state, sentAt, reason }: TurnRow): void {
    const { recorder, clock } = this.context;
    if (this.#turns.get(sessionId)?.id === id) {
      // One that is held after all gets a new checkpoint when it is written.
      if (isInProgress(state) || (state === 'queued' && reason === null)) return;
      this.#end(sessionId);
      if (sentAt === null) recorder.disown(sessionId, id);
    } else if (isInProgress(state) && sentAt !== null && clock.now() - sentAt < FRESH_MS) {
      void this.#begin(sessionId, id, this.#onDisk(sentAt) - TICK_MS, { mayBeLate: true });
      recorder.claim(sessionId, id, sentAt);
    }
  }

  #onMove(sessionId: SessionId): void {
    const turn = this.#turns.get(sessionId);
    if (turn) void this.#begin(sessionId, turn.id, justBeforeNow(), { mayBeLate: true });
    else this.context.recorder.relocate(sessionId);
  }
}
