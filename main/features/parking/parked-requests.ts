import type { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import type { Conversation } from '../../../shared/features/transcripts/conversation';
import { adapterOf } from '../../agents/registry';
import type { Answer } from '../../agents/requests';
import { UNDECIDED, type ApprovalRow } from '../../core/approvals/approval-row';
import type { ApprovalStore } from '../../core/approvals/approval-store';
import type { Approvals } from '../../core/approvals/approvals';
import { SESSION_ENDED } from '../../core/approvals/open-request';
import { canPark, type ParkedAnswers } from '../../core/approvals/parking';
import type { ApprovalEvent } from '../../core/approvals/transition';
import type { Resumer } from '../../core/conversations/resumer';
import type { SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import { PARKED_ANSWER, type Notices } from '../../core/turns/notices';
import type { Reaper } from '../../core/turns/reaper';
import type { TurnRow } from '../../core/turns/turn-row';
import type { TurnStore } from '../../core/turns/turn-store';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import { messageFor } from './message';
import { hasGoneOn } from './went-on';

const WENT_ON: ApprovalEvent = { kind: 'abandoned', why: 'went-on' };

interface Context {
  events: EventLog;
  clock: Clock;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  sessionStore: SessionStore;
  turnStore: TurnStore;
  notices: Notices;
  resumer: Resumer;
  reaper: Reaper;
  wholeConversation: (id: SessionId) => Promise<Conversation>;
}

/**
 * Follows requests whose agent has ended. An answer resumes the conversation and tells the agent. An Allow then waits,
 * for that one turn, until the agent asks again.
 */
export class ParkedRequests implements ParkedAnswers {
  constructor(private readonly context: Context) {
    const { approvals, approvalStore, sessionStore, turnStore, resumer } = context;
    approvals.sendParkedAnswersTo(this);
    // Or the first click after a reboot would withdraw every card that outlived it.
    resumer.leaveOut((id) => approvalStore.hasParkedCard(id));
    sessionStore.changes.on('changed', (before, after) => this.#onSession(before, after));
    turnStore.changes.on('changed', (_before, turn) => turn.kind === PARKED_ANSWER && this.#onAnswerTurn(turn));
  }

  async restore(): Promise<void> {
    const { approvalStore, events, notices } = this.context;
    await Promise.allSettled(approvalStore.unsettled().map((row) => this.#checkRecords(row)));
    events.subscribe(({ event }) => {
      if (event.type !== 'approval.saved' || !event.approval.parked) return;
      const { id, state } = event.approval;
      const row = approvalStore.find(id);
      if (state === 'pending' && row) inBackground('check a parked request', this.#checkRecords(row));
      // The agent may ask again by itself, before it is told to.
      else if (state !== 'decided') notices.withdraw(id);
    });
  }

  async take(row: ApprovalRow, answer: Answer, save: () => void): Promise<void> {
    const { events, sessionStore, resumer } = this.context;
    const { id, sessionId } = row;
    // An agent that we stopped would have gone on after a denial. One that died need not be started to hear of it.
    const goesOn = answer.reason !== null || sessionStore.select(sessionId).stopCause !== null;
    if (answer.decision === 'deny' && (answer.stop || !goesOn)) {
      return events.commit(() => {
        save();
        this.#markDelivered(id);
      });
    }
    await this.#checkRecords(row);
    // It refuses, with what became of the request.
    if (this.context.approvalStore.get(id).state !== 'pending') return save();
    await resumer.resume(sessionId, save);
  }

  /** Stops a session that waits for the operator, unless that would lose something. Its requests stay. */
  async park(sessionId: SessionId): Promise<void> {
    const { approvals, approvalStore, sessionStore, reaper } = this.context;
    const open = (): ApprovalRow[] => approvalStore.unsettledOf(sessionId);
    await reaper.park(sessionId, {
      askers: open().map(({ request }) => request.asker),
      isDue: () => open().length > 0 && open().every((row) => canPark(row, sessionStore.select(sessionId))),
      // Before the agent is told to end, since it may record that as a denial.
      record: () => approvals.leave(sessionId),
    });
  }

  withdraw(sessionId: SessionId, event = SESSION_ENDED): void {
    const { approvals, approvalStore } = this.context;
    for (const row of approvalStore.parkedOf(sessionId))
      if (row.state === 'pending') approvals.applyToParked(row, event);
  }

  /** Closes a request that the agent's log shows as answered or passed, so that nothing runs twice. */
  async #checkRecords({ id, sessionId, request, parked, state }: ApprovalRow): Promise<void> {
    if (!parked || state !== 'pending') return;
    const { approvals, approvalStore, sessionStore, wholeConversation } = this.context;
    const resuming = adapterOf(sessionStore.select(sessionId).launch).conversations?.resuming;
    const verdict = request.channel === 'cockpit' ? null : await resuming?.verdictOn?.(request);
    const isPassed = verdict ? verdict.withdrawn : hasGoneOn((await wholeConversation(sessionId)).items, request);
    const row = approvalStore.find(id);
    if (row?.state === 'pending' && (verdict || isPassed))
      approvals.applyToParked(row, verdict && !isPassed ? { kind: 'verdict', verdict } : WENT_ON);
  }

  #onSession(before: SessionRow, after: SessionRow): void {
    const isStopped = before.stopCause === null && after.stopCause !== null && after.stopCause.kind !== 'parked';
    if (isStopped || (before.archivedAt === null && after.archivedAt !== null)) this.withdraw(after.id);
    if (isRunning(before) === isRunning(after)) return;
    if (isRunning(after)) this.withdraw(after.id, WENT_ON);
    for (const row of this.context.approvalStore.parkedOf(after.id).filter(({ state }) => state === 'decided')) {
      if (isRunning(after)) this.#tell(row);
      else this.#onEndedAgain(row, after);
    }
  }

  #tell(row: ApprovalRow): void {
    const { id, sessionId, binding } = row;
    this.context.notices.add(id, { sessionId, kind: PARKED_ANSWER, text: messageFor(row), nativeId: binding.nativeId });
  }

  /** If the agent was told nothing yet, the card waits again. */
  #onEndedAgain(row: ApprovalRow, session: SessionRow): void {
    const { approvals, approvalStore, notices } = this.context;
    const waitsAgain = notices.unsent(row.id).length > 0 && canPark({ ...row, ...UNDECIDED }, session);
    notices.withdraw(row.id);
    if (waitsAgain) approvalStore.update(row.id, UNDECIDED);
    else approvals.applyToParked(row, SESSION_ENDED);
  }

  #onAnswerTurn({ subjectId, nativeKey, endedAt }: TurnRow): void {
    const { approvals, approvalStore } = this.context;
    const row = approvalStore.find(subjectId ?? '');
    if (row?.state !== 'decided') return;
    const isWholeAnswer = row.decision === 'deny' || row.answers !== null;
    if (isWholeAnswer && nativeKey !== null) this.#markDelivered(row.id);
    else if (endedAt !== null)
      approvals.applyToParked(row, isWholeAnswer ? WENT_ON : { kind: 'abandoned', why: 'not-asked-again' });
  }

  #markDelivered(id: string): void {
    const { approvalStore, clock } = this.context;
    approvalStore.update(id, { state: 'delivered', outcome: 'delivered', settledAt: clock.now() });
  }
}
