import { plural } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import type { PreferenceStore } from '../preferences/preferences';
import type { SessionStore } from './session-store';
import type { Sessions } from './sessions';

const HOUR_MS = 60 * 60_000;
const DAY_MS = 24 * HOUR_MS;

/** Deletes archived sessions once they are older than the operator wants them kept, one at a time. */
export class Retention {
  readonly #timer: ClockTimer;

  constructor(
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
    private readonly preferences: PreferenceStore,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#timer = clock.timer('delete an old session', () => this.#deleteNext());
  }

  start(): void {
    let days = this.preferences.get().retentionDays;
    this.events.subscribe(({ event }) => {
      if (event.type !== 'preferences.saved' || event.preferences.retentionDays === days) return;
      days = event.preferences.retentionDays;
      this.#timer.start(0);
    });
    this.#timer.start(0);
  }

  /** Throws if a shorter time would delete more sessions at once than the operator has agreed to. */
  checkChange(days: number, agreed = 0): void {
    const { retentionDays } = this.preferences.get();
    const isShorter = days > 0 && days < (retentionDays || Infinity);
    const sessions = isShorter ? this.store.countArchived(this.clock.now() - days * DAY_MS) : 0;
    if (sessions <= agreed) return;
    throw new CockpitError(
      'WOULD_DELETE_SESSIONS',
      `Nothing was changed, since that would delete ${plural(sessions, 'archived session')} now. To go ahead, add: --delete-sessions ${sessions}`,
      { sessions },
    );
  }

  async #deleteNext(): Promise<void> {
    const { retentionDays } = this.preferences.get();
    if (retentionDays === 0) return;
    this.#timer.start(HOUR_MS);
    const expired = this.store.oldestArchived(this.clock.now() - retentionDays * DAY_MS);
    if (!expired) return;
    await this.sessions.delete(expired);
    this.#timer.start(0);
  }
}
