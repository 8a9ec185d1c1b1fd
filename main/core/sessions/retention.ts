import { CockpitError } from '../../../shared/contract/errors';
import { plural } from '../../../shared/lib/text';
import { Timer } from '../../foundation/clock/timer';
import type { EventLog } from '../../foundation/events/event-log';
import type { PreferenceStore } from '../preferences/preferences';
import type { SessionStore } from './session-store';
import type { Sessions } from './sessions';

const HOUR_MS = 60 * 60_000;
const DAY_MS = 24 * HOUR_MS;

/** Deletes archived sessions once they are older than the operator wants them kept, one at a time. */
export class Retention {
  readonly #timer = new Timer('delete an old session', () => this.#deleteNext());

  constructor(
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
    private readonly preferences: PreferenceStore,
  ) {}

  start(events: EventLog): void {
    let days = this.preferences.get().retentionDays;
    events.subscribe(({ event }) => {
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
    const sessions = isShorter ? this.store.countArchived(Date.now() - days * DAY_MS) : 0;
    if (sessions <= agreed) return;
    throw new CockpitError(
      'WOULD_DELETE_SESSIONS',
      `Nothing was changed, since that would delete ${plural(sessions, 'archived session')} now. To go ahead, add: --delete-sessions ${sessions}`,
      { sessions },
    );
  }

  close(): void {
    this.#timer.dispose();
  }

  async #deleteNext(): Promise<void> {
    const { retentionDays } = this.preferences.get();
    if (retentionDays === 0) return;
    this.#timer.start(HOUR_MS);
    const expired = this.store.oldestArchived(Date.now() - retentionDays * DAY_MS);
    if (!expired) return;
    await this.sessions.delete(expired);
    this.#timer.start(0);
  }
}
