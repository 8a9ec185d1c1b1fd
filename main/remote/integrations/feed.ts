import { setImmediate as letOthersRun } from 'node:timers/promises';
import { CockpitError, toFailure } from '../../../shared/contract/errors';
import type { Integration } from '../../../shared/features/integrations/model';
import { coalesced } from '../../../shared/lib/serial';
import type { CockpitEvent, LoggedEvent } from '../../../shared/protocol/events';
import type { Caller, Peer } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';
import type { Integrations } from './integrations';

const PAGE = 200;

/** An integration hears of what it could also ask for: its own workspace's tasks and sessions. */
function concerns({ workspaceId, permissions }: Integration, event: CockpitEvent): boolean {
  if (event.type === 'task.saved' || event.type === 'task.removed')
    return permissions.includes('task.read') && ('task' in event ? event.task : event).workspaceId === workspaceId;
  if (event.type === 'session.saved' || event.type === 'session.removed')
    return (
      permissions.includes('session.read') && ('session' in event ? event.session : event).workspaceId === workspaceId
    );
  return false;
}

/** The event log as a caller may see it. A slow reader costs no memory, since it is always read from the store. */
export class Feed {
  readonly #streaming = new WeakSet<Peer>();

  constructor(
    private readonly events: EventLog,
    private readonly integrations: Integrations,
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
    const integration = caller.kind === 'integration' ? this.integrations.active(caller.id) : null;
    if (integration?.permissions.includes('events.read') === false)
      throw new CockpitError('FORBIDDEN', 'This integration no longer has the permission events.read.');
    const page = this.events.after(after, PAGE);
    return {
      events: page.filter(({ event }) => !integration || concerns(integration, event)),
      cursor: page.at(-1)?.seq ?? after,
    };
  }
}
