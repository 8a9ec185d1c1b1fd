import type { SessionId } from '../../../shared/contract/ids';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import { isSameProcess } from '../../platform/processes';
import type { PreferenceStore } from '../preferences/preferences';
import type { LiveSession } from '../sessions/live-session';
import { activityOf, isResumable, type SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { TurnStore } from './turn-store';

const LONGEST_INTERVAL_MS = 60_000;

/** Stops sessions that we launched and can resume once they have long been idle. Off unless the operator sets a time. */
export class Reaper {
  readonly #timer: ClockTimer;

  constructor(
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
    private readonly turns: TurnStore,
    private readonly preferences: PreferenceStore,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#timer = clock.timer('stop idle sessions', () => this.#sweep());
  }

  start(): void {
    this.events.subscribe(({ event }) => event.type === 'preferences.saved' && this.#schedule());
    this.#schedule();
  }

  /** Stops a session that has done what it was started for, unless someone is using it. */
  async retire(sessionId: SessionId): Promise<void> {
    const session = this.sessions.find(sessionId);
    if (session) await this.#reap(session, 0);
  }

  get #limitMs(): number {
    return this.preferences.get().reapIdleMinutes * 60_000;
  }

  #schedule(): void {
    if (this.#limitMs > 0) this.#timer.start(Math.min(this.#limitMs, LONGEST_INTERVAL_MS));
  }

  async #sweep(): Promise<void> {
    try {
      for (const session of this.sessions.all()) if (this.#limitMs > 0) await this.#reap(session, this.#limitMs);
    } finally {
      this.#schedule();
    }
  }

  async #reap(session: LiveSession, idleMs: number): Promise<void> {
    // Asked again after the slow checks, with nothing in between that and the stop.
    if (!this.#isDue(session, idleMs) || !(await this.#hasNothingToLose(session)) || !this.#isDue(session, idleMs))
      return;
    this.store.update(session.id, { stopCause: { kind: 'idle' } });
    inBackground('stop an idle session', session.stop({ kind: 'idle' }));
  }

  #isDue(session: LiveSession, idleMs: number): boolean {
    if (!session.isLive || session.launch.adopted || session.broadcast.hasViews) return false;
    const row = this.store.select(session.id);
    const idle =
      activityOf(row) === 'idle' && row.stopCause === null && this.clock.now() - row.lastActivityAt >= idleMs;
    return idle && isResumable(row) && this.turns.open(row.id).length === 0;
  }

  async #hasNothingToLose(session: LiveSession): Promise<boolean> {
    const { watcher, terminal, adapter, launch } = session;
    const { outcome, nativeId } = (await session.verify()).identity;
    if (outcome !== 'verified' || !(await adapter.conversations?.resuming?.find(nativeId ?? '', launch.configHome)))
      return false;
    if (
      (await terminal.inspect()).shownOutside ||
      (await watcher.turns?.obstacle()) ||
      (await watcher.hasUnsavedState?.())
    )
      return false;
    const own: SessionRow['ownProcesses'] = this.store.select(session.id).ownProcesses;
    return (await session.listProcesses()).every((info) => own?.some((each) => isSameProcess(each, info)));
  }
}
