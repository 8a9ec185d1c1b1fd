import type { SessionId } from '../../../../shared/contract/ids';
import { CALL_EVENTS } from '../../../../shared/features/background/model';
import type { ApprovalRow } from '../../../core/approvals/approval-row';
import type { ApprovalStore } from '../../../core/approvals/approval-store';
import type { SessionStore } from '../../../core/sessions/session-store';
import type { ClockTimer } from '../../../foundation/clock/clock';
import { log } from '../../../foundation/log/log';
import type { Calls } from '../../transcripts/calls';
import type { Records, RecordsContext } from '../records';
import { CallLog, type LoggedCall } from './call-log';
import type { RunRow } from './run-row';

/** A log grows by the line, and each read copies it. */
const READ_DELAY_MS = 250;

export interface RunCallsContext extends RecordsContext {
  calls: Calls;
  sessionStore: SessionStore;
  approvalStore: ApprovalStore;
}

const wasNeverAllowed = ({ decision, outcome }: ApprovalRow): boolean =>
  decision === null && [null, 'session-ended', 'asker-left', 'turn-cancelled'].includes(outcome);

/** The key of the call that a request is about. Claude Code's has no id until it is answered, so its input must tell. */
function callOf({ request: { callId, input, askedAt } }: ApprovalRow, calls: LoggedCall[]): string | undefined {
  const isAsked = ({ id, title = '' }: LoggedCall['call']): boolean =>
    callId === null
      ? Object.values(input).includes(title) || title.endsWith(` ${JSON.stringify(input)}`)
      : id === callId;
  // A parked call is made again after the resume, so only those of the turn that asked count.
  const open = calls.filter(({ call, since, outcome }) => outcome === undefined && since <= askedAt && isAsked(call));
  const [first, another] = open.filter(({ since }) => open.every((other) => other.since <= since));
  return another ? undefined : first?.key;
}

/** Keeps the calls of each run that is not over in its journal: one event when a call begins, and one when it ends. */
export class RunCalls {
  readonly #logs = new Map<string, CallLog>();
  readonly #grown = new Set<SessionId>();
  readonly #timer: ClockTimer;

  constructor(
    private readonly context: RunCallsContext,
    private readonly records: Records<RunRow>,
  ) {
    this.#timer = context.clock.timer('read the calls of runs', () => {
      const runs = [...this.#grown].flatMap((id) => records.rows.select('WHERE sessionId = ? AND endedAt IS NULL', id));
      this.#grown.clear();
      return Promise.all(runs.map((run) => this.catchUp(run)));
    });
  }

  onGrown(sessionId: SessionId): void {
    if (this.#grown.size === 0) this.#timer.start(READ_DELAY_MS);
    this.#grown.add(sessionId);
  }

  /** A call that has one of the requests `waiting`, and was not allowed since, is known not to have run. */
  async catchUp({ id, sessionId }: RunRow, waiting: ApprovalRow[] = []): Promise<void> {
    const { journal, sessionStore, approvalStore, calls } = this.context;
    if (sessionId === null || !sessionStore.find(sessionId)) return;
    const callLog = this.#logs.get(id) ?? new CallLog(sessionId, calls.sourceOf);
    this.#logs.set(id, callLog);
    // The run must be able to end all the same. Its open calls are then of unknown effect.
    const read = await callLog.read().catch((error: unknown): LoggedCall[] => {
      log.warn({ err: error }, 'Could not read the calls of a run');
      return [];
    });
    const now = this.records.rows.get(id);
    if (now?.endedAt !== null || !sessionStore.find(sessionId)) return;

    const unanswered = waiting.flatMap((request) => approvalStore.find(request.id) ?? []).filter(wasNeverAllowed);
    const notRun = [...unanswered, ...approvalStore.cutOffIn(sessionId)].map((row) => callOf(row, read));
    const latest = journal.latestByKey(id);
    const news = read.flatMap(({ key, text, outcome }) => {
      const known = latest.get(key)?.kind;
      // Stopping a session makes its open calls fail, which says nothing of what they did.
      const isCutOff = known && now.stopping !== null && outcome === CALL_EVENTS.failed;
      const end = notRun.includes(key) ? CALL_EVENTS.notRun : isCutOff ? undefined : outcome;
      if (known && known !== CALL_EVENTS.started) return [];
      return [known ? [] : CALL_EVENTS.started, end ?? []].flat().map((kind) => ({ kind, text, key }));
    });
    if (news.length > 0)
      this.records.change(id, () => news.forEach(({ kind, text, key }) => journal.add(id, kind, text, key)));
  }

  /** The calls that have begun and have no result. */
  open(runId: string): { key: string; text: string }[] {
    return [...this.context.journal.latestByKey(runId).values()].filter(({ kind }) => kind === CALL_EVENTS.started);
  }

  /** Marks those as of unknown effect. Call it within the change that ends the run, before its final event. */
  close(runId: string): void {
    for (const { key, text } of this.open(runId)) this.context.journal.add(runId, CALL_EVENTS.unknown, text, key);
    this.#logs.delete(runId);
  }
}
