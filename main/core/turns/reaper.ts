import type { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { asCockpit } from '../../foundation/events/origin';
import type { DataFolder } from '../../foundation/files/data-folder';
import { inBackground } from '../../foundation/log/log';
import type { Incarnation } from '../../platform/process-info';
import { lineage } from '../../platform/processes';
import type { PreferenceStore } from '../preferences/preferences';
import type { EndCause } from '../sessions/end-cause';
import type { LiveSession } from '../sessions/live-session';
import { activityOf } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { hasBackgroundWork } from './background-work';
import type { TurnStore } from './turn-store';

const LONGEST_INTERVAL_MS = 60_000;
/** Time to open a finished session and go on, before it is retired. */
export const RETIRE_AFTER_MS = 60_000;

const IDLE: EndCause = { kind: 'idle' };
const PARKED: EndCause = { kind: 'parked' };
const WORK_OVER: EndCause = { kind: 'run-ended', detail: 'Stopped, since its work is over' };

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
    private readonly folder: DataFolder,
  ) {
    this.#timer = clock.timer('stop idle sessions', () => this.#sweep());
  }

  start(): void {
    this.events.subscribe(({ event }) => event.type === 'preferences.saved' && this.#schedule());
    this.#schedule();
  }

  /**
   * Stops and archives a session that has done what it was started for, unless someone is using it. One that a message
   * could not wake is stopped only if `isFinal`.
   */
  async retire(sessionId: SessionId, { isFinal }: { isFinal: boolean }): Promise<void> {
    const session = this.sessions.find(sessionId);
    if (session && (await this.#mayStop(session, 0))) {
      const canWake = await this.#canWake(session);
      if ((canWake || isFinal) && this.#isDue(session, 0)) await this.#stop(session, canWake ? IDLE : WORK_OVER);
    }
    const row = this.store.find(sessionId);
    if (row && !isRunning(row) && row.archivedAt === null)
      asCockpit(() => this.store.update(sessionId, { archivedAt: this.clock.now() }));
  }

  /**
   * Stops a session that waits for an answer, unless someone is looking at it or it has work in the background.
   * `askers` are the processes that wait, and `record` joins the transaction that saves the stop.
   */
  async park(
    sessionId: SessionId,
    { askers, isDue, record }: { askers: Incarnation[]; isDue: () => boolean; record: () => void },
  ): Promise<void> {
    const session = this.sessions.find(sessionId);
    if (!session || !(await this.#canWake(session))) return;
    const waiting = await Promise.all(askers.map(({ pid }) => lineage(pid)));
    if (!(await this.#hasNothingToLose(session, waiting.flat())) || !this.#isUnattended(session) || !isDue()) return;
    this.events.commit(() => {
      this.store.update(sessionId, { stopCause: PARKED });
      record();
    });
    await session.lifetime.stop(PARKED);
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
    if ((await this.#mayStop(session, idleMs)) && (await this.#canWake(session)) && this.#isDue(session, idleMs))
      inBackground('stop an idle session', this.#stop(session, IDLE));
  }

  #stop(session: LiveSession, cause: EndCause): Promise<void> {
    this.store.update(session.id, { stopCause: cause });
    return session.lifetime.stop(cause);
  }

  #isUnattended(session: LiveSession): boolean {
    return session.isLive && !session.launch.adopted && !session.broadcast.hasViews;
  }

  #isDue(session: LiveSession, idleMs: number): boolean {
    if (!this.#isUnattended(session)) return false;
    const row = this.store.select(session.id);
    const idle =
      activityOf(row) === 'idle' && row.stopCause === null && this.clock.now() - row.lastActivityAt >= idleMs;
    return idle && this.turns.open(row.id).length === 0;
  }

  async #canWake(session: LiveSession): Promise<boolean> {
    const resuming = session.adapter.conversations?.resuming;
    if (!resuming) return false;
    const { outcome, nativeId } = (await session.verify()).identity;
    return outcome === 'verified' && (await resuming.find(nativeId ?? '', session.launch.configHome)) !== null;
  }

  /** It is idle, and has no draft or background work to lose. */
  async #mayStop(session: LiveSession, idleMs: number): Promise<boolean> {
    const { watcher } = session;
    if (!this.#isDue(session, idleMs) || (await watcher.turns?.obstacle()) || (await watcher.hasUnsavedState?.()))
      return false;
    return this.#hasNothingToLose(session, []);
  }

  async #hasNothingToLose(session: LiveSession, expected: Incarnation[]): Promise<boolean> {
    if ((await session.terminal.inspect()).shownOutside) return false;
    const known = [...(this.store.select(session.id).ownProcesses ?? []), ...expected];
    return !(await hasBackgroundWork(session, known, this.folder));
  }
}
