import * as z from 'zod';
import type { CommandName, OutputOf } from '../../../shared/features';
import type { Approval } from '../../../shared/features/approvals/model';
import { DEFAULT_PREFERENCES } from '../../../shared/features/preferences/model';
import type { Session } from '../../../shared/features/sessions/model';
import type { CockpitEvent } from '../../../shared/protocol/events';
import type { HostRecords, ServerMessage } from '../../../shared/protocol/messages';
import type { Peer } from './handlers';

type Views = { [Name in CommandName]?: (output: OutputOf<Name>) => OutputOf<Name> };

const PlainAllow = z.strictObject({ id: z.unknown().optional(), fingerprint: z.unknown().optional() });

/** What a rule allowed was never in the queue, and would tell of all that the agents do. */
const wasAsked = ({ rule }: Approval): boolean => rule === null;

/** An edited command is any command, and a grant outlasts the request, so neither is offered. */
const withoutOffers = <Request extends Approval>(request: Request): Request => ({
  ...request,
  takesEdit: false,
  grants: [],
});

/** As much as a card says of who asks. Each field is named, so that a new one is not shown by accident. */
function asker({ id, ref, host, title, agent, cwd, shows, createdAt, dialog, waitingSince }: Session): Session {
  return {
    ...{ id, ref, host, title, agent, cwd, shows, createdAt, lastActivityAt: createdAt },
    ...{ process: 'live', activity: 'unknown', adopted: false, stopped: false, unread: false, actions: [] },
    ...{ dialog, waitingSince: dialog === null ? null : waitingSince },
    ...{ workspaceId: null, worktree: null, role: null, reason: null },
    ...{ mode: null, pane: null, exitCode: null, archivedAt: null },
    identity: { outcome: 'unavailable', nativeId: null, source: null, reason: null, candidates: [] },
  };
}

/**
 * One connection of a device that is limited to approvals. Commands, results and pushed messages are each listed
 * here, and whatever is not listed is withheld.
 */
export class ApprovalsOnly implements Peer {
  readonly closed: AbortSignal;
  /** The sessions whose requests or dialogs it has been shown. */
  readonly #askers = new Set<string>();
  /** The `previous` of the first event that was withheld since the last one sent. A withheld event is no gap. */
  #beforeWithheld: number | undefined;

  readonly #views: Views = {
    status: ({ version, userHome, readOnly, device }) => ({
      ...{ version, userHome, readOnly, device },
      ...{ pid: 0, home: '', tmuxSocket: null, withoutTmux: null },
    }),
    snapshot: ({ seq, preferences: { theme }, ...records }) => ({
      seq,
      preferences: { ...DEFAULT_PREFERENCES, theme },
      ...this.#records(records),
    }),
    'events.follow': () => ({}),
    'host.follow': (hosts) => hosts,
    // A device has only its own drafts.
    'draft.follow': (drafts) => drafts,
    'draft.set': (result) => result,
    'approval.show': withoutOffers,
    'approval.allow': withoutOffers,
    'approval.deny': withoutOffers,
    'approval.answer': withoutOffers,
    'approval.set-aside': withoutOffers,
    'approval.bring-back': withoutOffers,
  };

  constructor(private readonly peer: Peer) {
    this.closed = peer.closed;
  }

  /** Why it may not make this call, or null. */
  refusal(name: CommandName, given: unknown): string | null {
    if (!this.#views[name]) return `This device is limited to approvals, and may not call ${name}.`;
    return name === 'approval.allow' && !PlainAllow.safeParse(given).success
      ? 'This device is limited to approvals. It allows a request only as it was asked, and only once.'
      : null;
  }

  result<Name extends CommandName>(name: Name, output: OutputOf<Name>): unknown {
    return this.#views[name]?.(output);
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
    if (event) this.peer.send({ ...message, origin: null, event, previous });
  }

  #records({ approvals, sessions }: HostRecords): HostRecords {
    return {
      approvals: approvals.filter(wasAsked).map((approval) => this.#show(approval)),
      sessions: sessions.filter((session) => this.#isAsker(session)).map(asker),
      ...{ workspaces: [], turns: [], rules: [], tasks: [], worktrees: [] },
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
