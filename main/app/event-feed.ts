import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Caller } from '../../shared/contract/origin';
import { coalesced } from '../../shared/lib/serial';
import { CockpitError, toFailure } from '../../shared/protocol/errors';
import type { LoggedEvent } from '../../shared/protocol/events';
import type { Peer } from '../foundation/api/handlers';
import type { EventLog } from '../foundation/events/event-log';
import type { Integrations } from '../remote/integrations/integrations';
import type { Authorizer } from './authorizer';

const PAGE = 200;

/** The event log as a caller may see it. A slow reader costs no memory, since it is always read from the store. */
export class EventFeed {
  readonly #streaming = new WeakSet<Peer>();

  constructor(
    private readonly events: EventLog,
    private readonly integrations: Integrations,
    private readonly authorizer: Authorizer,
  ) {}

  /** Where a caller starts: as it says, else at its acknowledged cursor, and the operator at the present. */
  cursorFor(caller: Caller, given: number | undefined): number {
    const latest = this.events.lastSeq;
    if (given !== undefined && given > latest)
      throw new CockpitError('CURSOR_AHEAD', `The newest event is ${latest}. Is that cursor from another cockpit?`);
    return given ?? (caller.kind === 'integration' ? this.integrations.active(caller.id).cursor : latest);
  }

  async list(caller: Caller, after: number, limit: number): Promise<{ events: LoggedEvent[]; cursor: number }> {
    const events: LoggedEvent[] = [];
    let cursor = after;
    while (events.length < limit && cursor < this.events.lastSeq) {
      const page = this.#page(caller, cursor);
      events.push(...page.events);
      cursor = events[limit - 1]?.seq ?? page.cursor;
      await letOthersRun();
    }
    return { events: events.slice(0, limit), cursor };
  }

  /** A failure later on, such as falling behind what is kept, ends the connection with its reason. */
  stream(caller: Caller, peer: Peer, after: number): void {
    if (this.#streaming.has(peer)) throw new CockpitError('ALREADY_STREAMING', 'This connection already has a stream.');
    this.events.after(after, 0);
    this.#streaming.add(peer);
    let cursor = after;
    const catchUp = coalesced(async () => {
      // The reply to the call goes first.
      await letOthersRun();
      while (!peer.closed.aborted && cursor < this.events.lastSeq) {
        const page = this.#page(caller, cursor);
        cursor = page.cursor;
        for (const logged of page.events) peer.send({ type: 'event', ...logged });
        await Promise.all([peer.drained?.(), letOthersRun()]);
      }
    });
    const pump = (): void =>
      void catchUp().catch((error: unknown) => peer.send({ type: 'error', error: toFailure(error) }));
    peer.closed.addEventListener('abort', this.events.subscribe(pump));
    pump();
  }

  #page(caller: Caller, after: number): { events: LoggedEvent[]; cursor: number } {
    const maySee = this.authorizer.eventFilter(caller);
    const page = this.events.after(after, PAGE);
    return {
      events: page.filter(({ event }) => maySee(event)),
      cursor: page.at(-1)?.seq ?? after,
    };
  }
}
