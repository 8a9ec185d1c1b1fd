import type { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import type { CockpitEvent } from '../../../shared/protocol/events';
import { comparable, IMAGE_MARK } from '../../agents/paste-turn';
import { adapterOf } from '../../agents/registry';
import { readTurnsFrom } from '../../agents/turn-log';
import type { RecordedTurn } from '../../agents/watcher';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import { happenedAfter } from '../../foundation/clock/set-back';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { ApprovalStore } from '../approvals/approval-store';
import { describeEnd, describeEndOf } from '../sessions/end-cause';
import { applyObservation } from '../sessions/rules';
import { conversationOf, isResumable, toSession, type SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { deadlineOf, RECEIPT_MS } from './transition';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';
import type { TurnWriter } from './turn-writer';

const words = (text: string): string => comparable(text.replace(IMAGE_MARK, ''));

/** Whether a recorded prompt is the agent's receipt for a turn that we wrote. */
function isReceiptFor(row: TurnRow, { prompt }: RecordedTurn, nativeId: string | null): boolean {
  if (!prompt || row.sentAt === null || row.nativeKey !== null || row.nativeId !== nativeId) return false;
  if (prompt.clientId === row.id) return true;
  if (prompt.by !== 'person' || prompt.at < row.sentAt) return false;
  // With no text to compare, only the message that was written just before can be the refused one.
  return prompt.text === null ? prompt.at < row.sentAt + RECEIPT_MS : words(prompt.text) === words(row.text);
}

/** Keeps turns in step with the agents' records, their sessions and the clock. */
export class TurnTracker {
  readonly #deadline: ClockTimer;

  constructor(
    private readonly turns: TurnStore,
    private readonly writer: TurnWriter,
    private readonly sessionStore: SessionStore,
    private readonly approvals: ApprovalStore,
    sessions: Sessions,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#deadline = clock.timer('check turns', () => this.#checkClock());

    sessions.events.on('turn', (sessionId, recorded) => this.#onRecord(sessionStore.select(sessionId), recorded));
  }

  start(): void {
    this.events.subscribe(({ event }) => this.#onEvent(event));
    this.turns.changes.on('changed', () => this.#deadline.start(0));
    const open = this.turns.open();
    // One that was being written when the app died gets its time for a receipt from now.
    for (const { id } of open) this.turns.apply(id, { kind: 'written' });
    for (const sessionId of new Set(open.map((turn) => turn.sessionId))) this.#onSessionChanged(sessionId);
    this.#deadline.start(0);
  }

  #onEvent(event: CockpitEvent): void {
    if (event.type === 'session.saved') this.#onSessionChanged(event.session.id);
    if (event.type === 'approval.saved') this.#onSessionChanged(event.approval.sessionId);
    if (event.type === 'turn.saved') this.writer.advance(event.turn.sessionId);
  }

  #onSessionChanged(id: SessionId): void {
    const open = this.turns.open(id);
    if (open.length === 0) return;
    const session = this.sessionStore.select(id);
    if (!isRunning(session)) return inBackground('end a session’s turns', this.#onSessionEnded(session, open));
    for (const turn of open.filter(
      ({ nativeKey, nativeId }) => nativeKey !== null && nativeId !== conversationOf(session),
    )) {
      this.turns.apply(turn.id, {
        kind: 'ended',
        state: 'closed',
        reason: 'The session moved on to another conversation',
      });
    }
    if (open.some(({ cancelRequestedAt }) => cancelRequestedAt !== null)) this.approvals.markTurnCancelled(id, true);
    const { activity, reason } = toSession(session);
    const pending = this.approvals.oldestPendingOf(id);
    const waits = activity === 'waiting' && (pending !== undefined || session.request === null);
    for (const turn of open)
      this.turns.apply(turn.id, { kind: 'attention', reason: waits ? reason : null, approvalId: pending?.id ?? null });
    this.writer.advance(id);
  }

  async #onSessionEnded(session: SessionRow, open: TurnRow[]): Promise<void> {
    // It may have finished its work before it went, even while the app was closed.
    for (const recorded of await readTurnsFrom(session, adapterOf(session.launch).conversations?.newTurnReader?.()))
      this.#onRecord(session, recorded);
    const { stopCause, process } = session;
    const reason = stopCause && describeEnd(stopCause);
    const noWayBack = `It was not sent, since the session ended and cannot be resumed. ${describeEndOf(session)}`;
    for (const turn of open.flatMap(({ id }) => this.turns.find(id) ?? [])) {
      const { id, state, subjectId } = turn;
      if (reason === null && state === 'queued' && !isResumable(session))
        this.turns.apply(id, { kind: 'ended', state: 'failed', reason: noWayBack });
      else if (reason === null || process === 'reaped') this.turns.apply(id, { kind: 'session-ended' });
      // A notice goes when the session is back.
      else if (state === 'queued' && subjectId !== null) this.turns.defer(turn, 'unreachable', reason);
      else if (state === 'queued') this.turns.apply(id, { kind: 'ended', state: 'cancelled', reason });
      // A released agent works on; we only stop following it.
      else
        this.turns.apply(
          id,
          process === 'lost' ? { kind: 'ended', state: 'closed', reason } : { kind: 'session-ended' },
        );
    }
    this.writer.advance(session.id);
  }

  #onRecord(session: SessionRow, recorded: RecordedTurn): void {
    const { id: sessionId } = session;
    const { key, prompt } = recorded;
    const nativeId = conversationOf(session);
    let turn =
      this.turns.byNativeKey(sessionId, key) ??
      this.turns.open(sessionId).findLast((row) => isReceiptFor(row, recorded, nativeId));
    if (!turn) {
      // What an earlier process left in the same file is not this one's work.
      if (!prompt || !happenedAfter(session.startedAt, prompt.at, this.clock.now())) return;
      const origin = prompt.by === 'person' ? 'terminal' : 'agent';
      turn = this.turns.insert({
        sessionId,
        origin,
        text: prompt.text ?? '',
        state: 'working',
        nativeId,
        nativeKey: key,
        createdAt: prompt.at,
        sentAt: prompt.at,
        quietSince: prompt.at,
      });
      if (origin === 'terminal')
        this.sessionStore.update(
          sessionId,
          applyObservation(session, { title: { text: turn.text, source: 'prompt' } }),
        );
    }
    const { launch } = this.sessionStore.select(sessionId);
    if (launch.blank) this.sessionStore.update(sessionId, { launch: { ...launch, blank: false } });
    const { id, state } = turn;
    const isProgress = state === 'working' && recorded.status === 'working';
    this.events.commit(() => this.turns.apply(id, { kind: 'recorded', turn: recorded }), { isProgress });
    if (isRunning(session)) this.#onSessionChanged(sessionId);
  }

  #checkClock(): void {
    const deadlines = this.turns.open().flatMap(({ id }) => deadlineOf(this.turns.apply(id, { kind: 'clock' })) ?? []);
    if (deadlines.length > 0) this.#deadline.start(Math.min(...deadlines) - this.clock.now());
  }
}
