import type { SessionId } from '../../../shared/contract/ids';
import { coalesced } from '../../../shared/lib/serial';
import type { Answer, ReplyChannel, RequestWatcher } from '../../agents/requests';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import { isAlive } from '../../platform/processes';
import type { LiveSession } from '../sessions/live-session';
import type { SessionStore } from '../sessions/session-store';
import { answerOf, type ApprovalRow } from './approval-row';
import type { ApprovalStore } from './approval-store';
import { canPark } from './parking';
import { transition, type ApprovalEvent } from './transition';

const CONFIRMATION_MS = 10_000;
// An agent ends its hook a moment before it records why.
export const RECORD_LAG_MS = 1_000;

export interface ApprovalsContext {
  store: ApprovalStore;
  sessionStore: SessionStore;
  events: EventLog;
  clock: Clock;
}

export const SESSION_ENDED: ApprovalEvent = { kind: 'abandoned', why: 'session-ended' };

export function applyEvent(
  { store, sessionStore, clock }: ApprovalsContext,
  row: ApprovalRow,
  event: ApprovalEvent,
): ApprovalRow {
  const hasEnded = event.kind === 'abandoned' && event.why === 'session-ended';
  if (hasEnded && !row.parked && canPark(row, sessionStore.select(row.sessionId)))
    return store.update(row.id, { parked: true });
  const next = transition(row, event);
  if (!next || (next.state === row.state && next.outcome === row.outcome)) return row;
  const callId = row.request.callId ?? (event.kind === 'verdict' ? event.verdict.callId : null) ?? null;
  return store.update(row.id, {
    ...next,
    request: { ...row.request, callId },
    settledAt: row.settledAt ?? clock.now(),
  });
}

/** A request of a running session, from its arrival until the agent's records say what became of it. */
export class OpenRequest {
  readonly sessionId: SessionId;
  readonly #id: string;
  readonly #records: RequestWatcher | undefined;
  #channel: ReplyChannel | null = null;
  #timer: ClockTimer | undefined;
  /** One connection, such as Codex's, carries many requests. */
  readonly #lifetime = new AbortController();

  constructor(
    private readonly asked: Pick<ApprovalRow, 'id' | 'request' | 'binding'>,
    private readonly session: LiveSession,
    private readonly context: ApprovalsContext,
    private readonly onDisposed: () => void,
  ) {
    this.#id = asked.id;
    this.sessionId = session.id;
    this.#records = session.watchRequest(asked.request, () => inBackground('review a request', this.review()));
  }

  /** Reads the agent's records now. */
  readonly review = coalesced(async () => {
    const {
      decision = null,
      decidedAt = null,
      dispatched,
    } = (this.#disposed ? undefined : this.context.store.find(this.#id)) ?? {};
    const sent = decision && decidedAt !== null && dispatched ? { decision, at: decidedAt } : null;
    const verdict = await this.#records?.verdict(sent);
    if (verdict) this.apply({ kind: 'verdict', verdict });
  });

  /** Reads the records, and withdraws or parks the request if the agent or the process that asked for it is gone. */
  async checkStillOpen(): Promise<void> {
    const { request, binding } = this.asked;
    const [askerAlive, agentAlive] = await Promise.all([
      isAlive(request.asker),
      isAlive(binding.process),
      this.review(),
    ]);
    if (!agentAlive) this.apply(SESSION_ENDED);
    else if (!askerAlive) this.apply({ kind: 'abandoned', why: 'asker-left' });
  }

  /** Throws when a decision could not be passed on just now. */
  async checkAnswerable(answer: Answer): Promise<void> {
    await this.checkStillOpen();
    await this.#channel?.check?.(answer);
  }

  /** After a restart: the hook will be back if it still waits. */
  resume(): void {
    if (this.#wasDispatched) this.#awaitConfirmation();
    else this.#awaitReconnection();
  }

  /** A key is never pressed twice: a dialog that is still there does not prove that the first did not arrive. */
  get canDeliver(): boolean {
    return !['keys', 'trust'].includes(this.asked.request.channel) || !this.#wasDispatched;
  }

  connect(channel: ReplyChannel): void {
    if (!this.canDeliver) return;
    this.#channel = channel;
    this.#timer?.dispose();
    const onClosed = (): void => {
      if (this.#channel !== channel) return;
      this.#channel = null;
      this.#awaitReconnection();
    };
    if (channel.closed.aborted) return onClosed();
    channel.closed.addEventListener('abort', onClosed, { signal: this.#lifetime.signal });
    this.deliver();
  }

  /**
   * Sends the saved decision, if there is one and the asker is connected. An asker comes back only when it has had no
   * reply, and acts on one at most, so answering it again can never deliver twice.
   */
  deliver(): void {
    const row = this.context.store.get(this.#id);
    const { state, decision, dispatched } = row;
    if (!this.#channel || state === 'pending') return;
    if (decision === null || (state !== 'decided' && state !== 'unconfirmed')) return this.#reply(null);
    if (!dispatched) this.context.store.markDispatched(this.#id);
    this.#reply(answerOf(row));
    this.#awaitConfirmation();
  }

  apply(event: ApprovalEvent): void {
    this.session.backlog.record(() => this.#take(event));
  }

  /** `release` tells a waiting asker that no answer will come; without it, it goes on waiting for the next start. */
  dispose(release = true): void {
    if (release) this.#reply(null);
    this.#channel = null;
    this.#lifetime.abort();
    this.#timer?.dispose();
    this.#records?.dispose();
    this.onDisposed();
  }

  get #disposed(): boolean {
    return this.#lifetime.signal.aborted;
  }

  get #wasDispatched(): boolean {
    return this.context.store.find(this.#id)?.dispatched === true;
  }

  #take(event: ApprovalEvent): void {
    const before = this.#disposed ? undefined : this.context.store.find(this.#id);
    if (!before) return;
    if (event.kind === 'verdict' && before.settledAt === null) this.session.dialogDelay.startOver();
    // A power cut can at worst leave a rule's answer unconfirmed.
    const { state, settledAt, parked } = this.context.events.commit(() => applyEvent(this.context, before, event), {
      isProgress: before.rule !== null,
    });
    if (parked || (event.kind === 'verdict' && event.verdict.decision !== null)) return this.dispose();
    if (before.settledAt !== null || settledAt === null || state === 'unconfirmed') return;
    // Closed, but the records may yet say how.
    this.#reply(null);
    this.#after(CONFIRMATION_MS, () => this.dispose());
  }

  #reply(answer: Answer | null): void {
    const channel = this.#channel;
    this.#channel = null;
    channel?.reply(answer);
  }

  #awaitConfirmation(): void {
    this.#after(CONFIRMATION_MS, async () => {
      await this.review();
      this.apply({ kind: 'no-confirmation' });
    });
  }

  // A disconnect is not a denial: the request stands for as long as the asking process lives.
  #awaitReconnection(): void {
    this.#after(RECORD_LAG_MS, async () => {
      await this.checkStillOpen();
      const open = !this.#disposed && this.context.store.find(this.#id)?.settledAt === null;
      if (open && !this.#channel && !this.#wasDispatched) this.#awaitReconnection();
    });
  }

  #after(delayMs: number, work: () => Promise<void> | void): void {
    this.#timer?.dispose();
    this.#timer = this.context.clock.timer('follow a request', work);
    this.#timer.start(delayMs);
  }
}
