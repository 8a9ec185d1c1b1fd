import { COCKPIT } from '../../../shared/contract/origin';
import { withoutOffers } from '../../../shared/features/approvals/commands';
import type { Approval } from '../../../shared/features/approvals/model';
import type { Session } from '../../../shared/features/sessions/model';
import type { CockpitEvent } from '../../../shared/protocol/events';
import type { ServerMessage } from '../../../shared/protocol/messages';
import { asLists, NO_RECORDS, type HostRecords, type Snapshot } from '../../../shared/protocol/replica';
import type { Peer } from '../../foundation/api/handlers';

/** What a rule allowed was never in the inbox, and would tell of all that the agents do. */
const wasAsked = ({ rule }: Approval): boolean => rule === null;

/** As much as a card says of who asks. Each field is named, so that a new one is not shown by accident. */
function asker({ id, ref, host, title, agent, cwd, shows, createdAt, dialog, waitingSince }: Session): Session {
  return {
    ...{ id, ref, host, title, agent, cwd, shows, createdAt, lastActivityAt: createdAt },
    ...{ process: 'live', activity: 'unknown', adopted: false, stopped: false, unread: false, actions: [] },
    ...{ dialog, waitingSince: dialog === null ? null : waitingSince },
    ...{ workspaceId: null, worktree: null, role: null, reason: null },
    ...{ mode: null, pane: null, exitCode: null, archivedAt: null },
    ...{ failure: null, latest: null, model: null, context: null, limits: [], estimatedCost: null },
    identity: { outcome: 'unavailable', nativeId: null, source: null, reason: null, candidates: [] },
  };
}

/**
 * One connection of a device that is limited to approvals. It passes on requests and who asks them, and
 * withholds whatever else is pushed.
 */
export class ApprovalsOnly implements Peer {
  readonly closed: AbortSignal;
  /** The sessions whose requests or dialogs it has been shown. */
  readonly #askers = new Set<string>();
  /** The `previous` of the first event that was withheld since the last one sent. A withheld event is no gap. */
  #beforeWithheld: number | undefined;

  constructor(private readonly peer: Peer) {
    this.closed = peer.closed;
  }

  snapshot({ seq, preferences, ...records }: Snapshot): Snapshot {
    return { seq, preferences, ...this.#records(records) };
  }

  send(message: ServerMessage): void {
    if (message.type === 'draft') return this.peer.send(message);
    if (message.type === 'host') {
      const { host, records } = message;
      const state = host && { ...host, problem: null, prompt: '' };
      return this.peer.send({ ...message, host: state, records: records && this.#records(records) });
    }
    if (message.type !== 'event' && message.type !== 'host-event') return;
    const event = this.#event(message.event);
    if (message.type === 'host-event') return event ? this.peer.send({ ...message, event }) : undefined;
    const previous = this.#beforeWithheld ?? message.previous;
    this.#beforeWithheld = event ? undefined : previous;
    if (event) this.peer.send({ ...message, origin: COCKPIT, event, previous });
  }

  #records({ approvals, sessions }: HostRecords): HostRecords {
    return {
      ...asLists(NO_RECORDS),
      approvals: approvals.filter(wasAsked).map((approval) => this.#show(approval)),
      sessions: sessions.filter((session) => this.#isAsker(session)).map(asker),
    };
  }

  #event(event: CockpitEvent): CockpitEvent | null {
    const { type } = event;
    if (type === 'approval.saved' && wasAsked(event.approval)) return { type, approval: this.#show(event.approval) };
    // A request's event comes just before the one that shows it on its session.
    if (type === 'session.saved' && this.#isAsker(event.session)) return { type, session: asker(event.session) };
    if (type === 'session.removed' && this.#askers.delete(event.id)) return { type, id: event.id, workspaceId: null };
    return null;
  }

  #isAsker({ id, dialog }: Session): boolean {
    if (dialog !== null) this.#askers.add(id);
    return this.#askers.has(id);
  }

  #show(approval: Approval): Approval {
    this.#askers.add(approval.sessionId);
    return withoutOffers(approval);
  }
}
