import { isDeepStrictEqual } from 'node:util';
import { coalesced } from '../../../../shared/lib/serial';
import type { EventLog } from '../../../foundation/events/event-log';
import { inBackground } from '../../../foundation/log/log';
import { isProven } from '../approval-row';
import type { ApprovalStore } from '../approval-store';
import { mayChangeRules, type Rules } from './rules';

/** Keeps each waiting card's reason true while rules come, go and are paused. */
export class CardReasons {
  #isClosed = false;

  constructor(
    private readonly rules: Rules,
    private readonly store: ApprovalStore,
    private readonly events: EventLog,
  ) {}

  start(): void {
    const refresh = coalesced(() => this.#refresh());
    inBackground('judge the waiting requests', refresh());
    this.events.subscribe(({ event }) => {
      if (mayChangeRules(event)) inBackground('judge the waiting requests', refresh());
    });
  }

  close(): void {
    this.#isClosed = true;
  }

  async #refresh(): Promise<void> {
    for (const { id } of this.#isClosed ? [] : this.store.unsettled()) {
      const row = this.store.find(id);
      if (row?.state !== 'pending') continue;
      const { whyAsked } = await this.rules.answer(row, isProven(row));
      if (this.#isClosed) return;
      if (this.store.find(id)?.state === 'pending' && !isDeepStrictEqual(whyAsked, row.whyAsked))
        this.store.update(id, { whyAsked });
    }
  }
}
