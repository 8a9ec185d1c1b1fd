import type { SessionId } from '../../../../shared/contract/ids';
import type { ApprovalStore } from '../../../core/approvals/approval-store';
import type { PreferenceStore } from '../../../core/preferences/preferences';
import type { Clock, ClockTimer } from '../../../foundation/clock/clock';
import type { ParkedRequests } from '../../parking/parked-requests';

/** One that someone is looking at, or that has work in the background, is tried again after this. */
const RETRY_MS = 5 * 60_000;

interface Context {
  clock: Clock;
  preferences: PreferenceStore;
  approvalStore: ApprovalStore;
  parking: ParkedRequests;
}

/** Parks the runs whose request has waited long, so that they hold no process and no slot. */
export class LongWaits {
  readonly #timer: ClockTimer;
  /** When each waiting session may next be tried. */
  #notBefore = new Map<SessionId, number>();

  constructor(private readonly context: Context) {
    this.#timer = context.clock.timer('park waiting runs', () => this.#parkDue());
  }

  /** Takes the sessions of all the runs that wait now. */
  follow(sessionIds: SessionId[]): void {
    this.#notBefore = new Map(sessionIds.map((id) => [id, this.#notBefore.get(id) ?? 0]));
    this.#schedule();
  }

  #dueAt(sessionId: SessionId): number {
    const { preferences, approvalStore } = this.context;
    const { parkRunsMinutes } = preferences.get();
    const request = approvalStore.oldestPendingOf(sessionId);
    if (!request || request.parked || parkRunsMinutes === 0) return Infinity;
    return Math.max(request.createdAt + parkRunsMinutes * 60_000, this.#notBefore.get(sessionId) ?? Infinity);
  }

  #schedule(): void {
    const next = Math.min(...[...this.#notBefore.keys()].map((id) => this.#dueAt(id)));
    if (next < Infinity) this.#timer.start(Math.max(0, next - this.context.clock.now()));
  }

  async #parkDue(): Promise<void> {
    const { clock, parking } = this.context;
    const due = [...this.#notBefore.keys()].filter((id) => this.#dueAt(id) <= clock.now());
    for (const id of due) this.#notBefore.set(id, clock.now() + RETRY_MS);
    this.#schedule();
    await Promise.all(due.map((id) => parking.park(id)));
  }
}
