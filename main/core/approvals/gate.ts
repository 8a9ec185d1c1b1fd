import type { RequestDetail } from '../../../shared/features/approvals/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { ownRequest, WITHDRAWN, type Answer } from '../../agents/requests';
import type { CallContext } from '../../foundation/api/handlers';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import { digestOf } from '../../foundation/crypto/canonical';
import type { Sessions } from '../sessions/sessions';
import type { ApprovalStore } from './approval-store';
import type { Approvals } from './approvals';

// An agent's MCP server comes back within a second of a restart.
const RECONNECT_MS = 10_000;
const AFTER_LEAVING_MS = 500;

export interface Question {
  /** Names this one request, also when it is asked again after a restart. */
  key: string;
  tool: string;
  input: Record<string, unknown>;
  cwd?: string;
  detail: RequestDetail;
}

export type AllowedBy = 'operator' | 'card' | 'rule';

/** Puts what an agent asks the cockpit to do through the queue and the rules, as any request of its own. */
export class Gate {
  readonly #sweep: ClockTimer;
  /** The calls that wait, by their request. */
  readonly #askers = new Map<string, AbortSignal>();

  constructor(
    private readonly approvals: Approvals,
    private readonly store: ApprovalStore,
    private readonly sessions: Sessions,
    private readonly clock: Clock,
  ) {
    this.#sweep = clock.timer('withdraw requests', () => this.#withdrawAbandoned());
  }

  start(): void {
    this.#sweep.start(RECONNECT_MS);
  }

  /** Runs `act` at once for the operator, and for an agent once it is allowed. */
  async pass<Result>(
    { caller, peer }: CallContext,
    question: Question,
    act: (by: AllowedBy) => Promise<Result> | Result,
  ): Promise<Result> {
    if (caller.kind === 'operator') return act('operator');
    const session = caller.kind === 'agent' && (await this.sessions.whenStarted(caller.sessionId));
    if (!session)
      throw new CockpitError(
        'FORBIDDEN',
        'Wheelhouse cannot tell which running session you are, so it cannot ask for you.',
      );
    const { key, tool, input, cwd = session.cwd, detail } = question;
    const id = digestOf([session.id, key, tool, input, cwd]).slice(0, 32);
    if (this.#askers.get(id)?.aborted === false)
      throw new CockpitError(
        'REQUEST_PENDING',
        'A call with that key already waits for the operator. Repeat this one once that has its answer.',
      );
    this.#askers.set(id, peer.closed);
    const isOver = new AbortController();
    try {
      const answer = await new Promise<Answer | null>((reply, fail) => {
        const onLeft = (): void => {
          // Not at once: a connection also closes when the app quits, and its request then stands.
          this.#sweep.start(AFTER_LEAVING_MS);
          reply(null);
        };
        peer.closed.addEventListener('abort', onLeft, { signal: isOver.signal });
        const incoming = ownRequest(session, { id, channel: 'cockpit', tool, input, cwd });
        this.approvals
          .ask(session, {
            ...incoming,
            binding: session.binding ?? incoming.binding,
            detail,
            channel: { closed: peer.closed, reply },
          })
          .catch(fail);
      });
      const request = this.store.find(id);
      if (answer?.decision === 'deny') this.approvals.settle(id, { decision: 'deny', via: 'channel' });
      if (request?.decision === 'deny')
        throw new CockpitError('DENIED', `The operator denied it. ${request.reason ?? ''}`.trim());
      if (!answer)
        throw new CockpitError(
          'REQUEST_CLOSED',
          'Nothing came of the request with that key, and it is closed. It is safe to ask again with a new key.',
        );
      // Only once its record is stored, so that after a crash the request is either still allowed or done.
      return await Promise.resolve<AllowedBy>(request?.rule ? 'rule' : 'card')
        .then(act)
        .finally(() => this.approvals.settle(id, { decision: 'allow', via: 'channel' }));
    } finally {
      isOver.abort();
      if (this.#askers.get(id) === peer.closed && !peer.closed.aborted) this.#askers.delete(id);
    }
  }

  #withdrawAbandoned(): void {
    for (const [id, closed] of this.#askers) if (closed.aborted) this.#askers.delete(id);
    for (const { id, request } of this.store.unsettled()) {
      if (request.channel === 'cockpit' && !this.#askers.has(id)) this.approvals.settle(id, WITHDRAWN);
    }
  }
}
