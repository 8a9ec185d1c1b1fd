import type { SessionId } from '../../../shared/contract/ids';
import { JOB_AGENT } from '../../../shared/features/sessions/model';
import { coalesced } from '../../../shared/lib/serial';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import { watchFolder } from '../../foundation/files/watch';
import { SpoolReader } from '../../terminals/notifications/spool-reader';
import { activityOf, type SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { TurnStore } from '../turns/turn-store';
import type { Outcomes } from './outcomes';

/** Long enough for a burst to end, and for an agent's request or result to reach us by its own way. */
export const GATHER_MS = 1_500;
/** An agent's notification this close to its request or its turn's end is about that. */
const ECHO_MS = 10_000;
/** Claude Code says that it is waiting a minute after a turn. */
const REMINDER_MS = 2 * 60_000;

/** Makes outcomes of the notifications that programs send to their terminals. */
export class Notifications {
  readonly #spool: SpoolReader;
  readonly #timer: ClockTimer;
  /** When each agent last asked or ended a turn, while that is recent. */
  readonly #toldAt = new Map<SessionId, number>();
  #stopWatching: (() => void) | undefined;
  #isDue = false;

  constructor(
    private readonly folder: string,
    private readonly outcomes: Outcomes,
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
    private readonly turns: TurnStore,
    private readonly clock: Clock,
  ) {
    this.#spool = new SpoolReader(folder);
    const drain = coalesced(() => this.#spool.drain((terminal, text) => this.#raise(terminal, text)));
    this.#timer = clock.timer('read notifications', () => {
      this.#isDue = false;
      return drain();
    });
    sessions.events.on('request', ({ id }) => this.#noteTold(id));
    turns.changes.on('changed', (before, { sessionId, endedAt }) => {
      if (before.endedAt === null && endedAt !== null) this.#noteTold(sessionId);
    });
  }

  start(): void {
    this.#stopWatching = watchFolder(this.folder, () => this.#gather());
    this.#gather();
  }

  close(): void {
    this.#stopWatching?.();
  }

  #gather(): void {
    if (!this.#isDue) this.#timer.start(GATHER_MS);
    this.#isDue = true;
  }

  #noteTold(id: SessionId): void {
    const now = this.clock.now();
    for (const [each, at] of this.#toldAt) if (now - at >= ECHO_MS) this.#toldAt.delete(each);
    this.#toldAt.set(id, now);
    // The agent's own word of it may have come first.
    const last = this.outcomes.of(id);
    if (last?.kind === 'notification' && now - last.at < GATHER_MS) this.outcomes.withdraw(last);
  }

  #repeatsOurOwn(row: SessionRow): boolean {
    const isWithin = (ms: number, at?: number | null): boolean => typeof at === 'number' && this.clock.now() - at < ms;
    if (activityOf(row) === 'waiting' || isWithin(ECHO_MS, this.#toldAt.get(row.id))) return true;
    return activityOf(row) === 'idle' && isWithin(REMINDER_MS, this.turns.latest(row.id)?.endedAt);
  }

  #raise(terminal: string, text: string): void {
    // An agent that was typed in a shell has that shell's terminal.
    const row = this.store.find(this.sessions.all().find(({ shell }) => shell?.id === terminal)?.id ?? terminal);
    if (!row || row.archivedAt !== null || row.agent === JOB_AGENT || this.#repeatsOurOwn(row)) return;
    // A session has one outcome, and every other kind says more.
    const last = this.outcomes.of(row.id);
    if (last && (last.kind !== 'notification' || last.text === text)) return;
    this.outcomes.raise({ kind: 'notification', sessionId: row.id, text });
  }
}
