import type { SessionId } from '../../../shared/contract/ids';
import type { Approval } from '../../../shared/features/approvals/model';
import { isRunning } from '../../../shared/features/sessions/model';
import { coalesced } from '../../../shared/lib/serial';
import type { ApprovalRow } from '../../core/approvals/approval-row';
import type { ApprovalStore } from '../../core/approvals/approval-store';
import type { Approvals } from '../../core/approvals/approvals';
import { filesOf } from '../../core/approvals/fingerprint';
import type { SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Sessions } from '../../core/sessions/sessions';
import { isInProgress } from '../../core/turns/transition';
import type { TurnRow } from '../../core/turns/turn-row';
import type { TurnStore } from '../../core/turns/turn-store';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { Calls } from '../transcripts/calls';
import { TICK_MS } from './file-times';
import { now, type Deadline, type NewSpan, type Recorder } from './recorder';
import type { Tables } from './tables';

/** How long a checkpoint may hold up a rule's answer, and a message. */
export const RULE_WAIT_MS = 100;
const MESSAGE_WAIT_MS = 5_000;
/** A turn that began longer ago than this was not seen to begin. */
const FRESH_MS = 5_000;
/** An agent's last write may follow its last record. */
const RECORD_LEAD_MS = 1_000;

export interface TriggerContext {
  recorder: Recorder;
  tables: Tables;
  events: EventLog;
  clock: Clock;
  sessions: Sessions;
  sessionStore: SessionStore;
  turnStore: TurnStore;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  calls: Calls;
}

type Asked = Pick<ApprovalRow, 'sessionId' | 'request' | 'detail' | 'cwd'>;

/** A request that has a span, or is about to. */
interface Followed {
  sessionId: SessionId;
  isAllowed: boolean;
  /** Null for a card from before a restart. */
  deadline: Deadline | null;
  fingerprint?: string;
  /** Where only its session's next request shows that it is over: the agent or subagent that asks. */
  thread?: string;
}

const spanOf = (asked: Asked, kind: NewSpan['kind']): NewSpan => ({
  ...{ id: asked.request.id, sessionId: asked.sessionId, kind },
  files: filesOf(asked).length > 0 ? filesOf(asked) : null,
});

/** A question, a plan and what the cockpit is asked to start are no calls that write files. */
const isCall = ({ detail, request }: Asked): boolean =>
  ['command', 'edit', 'tool'].includes(detail.kind) && request.channel !== 'cockpit';

const isAtRest = (session: SessionRow): boolean => !isRunning(session) || session.agentActivity === 'idle';

/** Decides when checkpoints are taken: at the edges of each turn, and around each request. */
export class Triggers {
  /** Each session's turn that has a span, and whether that was opened since the app started. */
  readonly #turns = new Map<SessionId, { id: string; isFromThisRun: boolean }>();
  readonly #requests = new Map<string, Followed>();
  readonly #lastRecordAt = new Map<SessionId, number>();
  readonly #looks = new Map<SessionId, () => Promise<void>>();

  constructor(private readonly context: TriggerContext) {
    const { recorder, tables, events, sessions, sessionStore, turnStore, approvals, calls } = context;
    for (const { id, sessionId, kind } of tables.spans.select("WHERE state = 'open'")) {
      if (kind === 'turn') this.#turns.set(sessionId, { id, isFromThisRun: false });
      else if (kind === 'card') this.#requests.set(id, { sessionId, isAllowed: false, deadline: null });
      // It may have ended at any time while the app was closed.
      else recorder.abandon(sessionId, [id]);
    }
    turnStore.edges.on('writing', (turn, work) => work.push(this.#beforeMessage(turn)));
    turnStore.edges.on('reporting', ({ sessionId }, work) => work.push(recorder.settled(sessionId)));
    sessions.events.prependListener('turn', (sessionId, { updatedAt }) => this.#lastRecordAt.set(sessionId, updatedAt));
    turnStore.changes.on('added', (turn) => this.#onTurn(turn));
    turnStore.changes.on('changed', (_before, turn) => this.#onTurn(turn));
    approvals.events.on('allowing', (asked, work) => work.push(this.#beforeRuleAllows(asked)));
    calls.changes.on('grown', (sessionId) => this.#lookForResults(sessionId));
    sessionStore.changes.on('changed', (before, after) => {
      if (isAtRest(after) && !isAtRest(before)) this.#endAllowed(after.id);
      if (before.workingIn !== after.workingIn) this.#onMove(after.id);
    });
    events.subscribe(({ event }) => {
      if (event.type === 'approval.saved') this.#onApproval(event.approval);
      if (event.type !== 'session.removed') return;
      for (const map of [this.#turns, this.#lastRecordAt, this.#looks]) map.delete(event.id);
      recorder.forget(event.id);
    });
  }

  /** Gives up a wait for a checkpoint after `ms`, from when the agent may write. */
  async #waitFor(read: Promise<void>, deadline: Deadline, ms: number): Promise<void> {
    await new Promise<void>((resolve) => {
      const timer = this.context.clock.timer('stop waiting for a checkpoint', resolve);
      timer.start(ms);
      void read.then(() => timer.dispose()).then(resolve);
    });
    deadline.at = now().at;
  }

  #openTurn({ id, sessionId }: TurnRow, deadline: Deadline, exact: boolean): Promise<void> {
    this.#endTurn(sessionId);
    this.#turns.set(sessionId, { id, isFromThisRun: true });
    this.context.recorder.relocate(sessionId);
    return this.context.recorder.open({ id, sessionId, kind: 'turn', files: null }, deadline, { exact });
  }

  #beforeMessage(turn: TurnRow): Promise<void> {
    const deadline = { at: Infinity };
    const read = this.#openTurn(turn, deadline, true);
    // An earlier try to write it may have been refused.
    this.context.recorder.disown(turn.sessionId, turn.id);
    return this.#waitFor(read, deadline, MESSAGE_WAIT_MS);
  }

  #endTurn(sessionId: SessionId, until?: number): void {
    const turn = this.#turns.get(sessionId);
    if (!turn) return;
    this.#turns.delete(sessionId);
    this.context.recorder.end(sessionId, [turn.id, ...this.#takeAllowed(sessionId)], until);
  }

  #endAllowed(sessionId: SessionId): void {
    this.context.recorder.end(sessionId, this.#takeAllowed(sessionId), Date.now() + 1);
  }

  /** The time by the clock that dates files. */
  #onDisk(at: number): number {
    return Date.now() - (this.context.clock.now() - at);
  }

  #onTurn(turn: TurnRow): void {
    const { id, sessionId, state, sentAt, quietSince, reason } = turn;
    const { recorder, clock } = this.context;
    const current = this.#turns.get(sessionId);
    if (current?.id === id) {
      // One that is held after all gets a new checkpoint when it is written.
      if (isInProgress(state) || (state === 'queued' && reason === null)) return;
      const lastSeen = this.#lastRecordAt.get(sessionId) ?? quietSince ?? 0;
      const unseenEnd = current.isFromThisRun ? Infinity : this.#onDisk(lastSeen + RECORD_LEAD_MS);
      this.#endTurn(sessionId, Math.min(Date.now() + 1, unseenEnd));
      if (sentAt === null) recorder.disown(sessionId, id);
    } else if (isInProgress(state) && sentAt !== null && clock.now() - sentAt < FRESH_MS) {
      void this.#openTurn(turn, { at: this.#onDisk(sentAt) - TICK_MS }, false);
      recorder.claim(sessionId, id, sentAt);
    }
  }

  #onMove(sessionId: SessionId): void {
    const turn = this.context.turnStore.find(this.#turns.get(sessionId)?.id ?? '');
    if (turn) void this.#openTurn(turn, now(), false);
    else this.context.recorder.relocate(sessionId);
  }

  /** Stops following a session's allowed requests, or those of them that `isOver` picks, and gives their ids. */
  #takeAllowed(sessionId: SessionId, isOver: (each: Followed, id: string) => boolean = () => true): string[] {
    const over = [...this.#requests].filter(
      ([id, each]) => each.sessionId === sessionId && each.isAllowed && isOver(each, id),
    );
    for (const [id] of over) this.#requests.delete(id);
    return over.map(([id]) => id);
  }

  /** An agent that does not say which call it asks about runs them one by one, so its earlier ones are over. */
  #follow(asked: Asked, followed: Pick<Followed, 'isAllowed' | 'deadline' | 'fingerprint'>): string[] {
    const { sessionId, request } = asked;
    const thread = request.callId === null ? (request.subagent?.id ?? '') : undefined;
    const over = thread === undefined ? [] : this.#takeAllowed(sessionId, (each) => each.thread === thread);
    this.#requests.set(request.id, { sessionId, thread, ...followed });
    return over;
  }

  #beforeRuleAllows(asked: Asked): Promise<void> {
    const deadline = { at: Infinity };
    const ending = this.#follow(asked, { isAllowed: true, deadline });
    const options = { ending: this.#withFinished(asked, ending), unlessSlowerThan: RULE_WAIT_MS };
    return this.#waitFor(
      this.context.recorder.open(spanOf(asked, 'request'), deadline, options),
      deadline,
      RULE_WAIT_MS,
    );
  }

  #onApproval({ id, state, fingerprint }: Approval): void {
    const { recorder, approvalStore } = this.context;
    const followed = this.#requests.get(id);
    const row = (followed || state === 'pending') && approvalStore.find(id);
    if (!row || row.request.channel === 'trust') return;
    const { sessionId, decision, outcome } = row;
    if (state === 'pending') {
      // A card whose files have changed needs a checkpoint that holds them.
      if (followed?.isAllowed === false && followed.fingerprint === fingerprint) return;
      const deadline = { at: Infinity };
      const ending = this.#follow(row, { isAllowed: false, deadline, fingerprint });
      return void recorder.open(spanOf(row, 'card'), deadline, { ending: this.#withFinished(row, ending) });
    }
    if (followed && !followed.isAllowed) {
      const isElsewhere = state === 'answered_elsewhere';
      const mayRun = isElsewhere ? !outcome?.startsWith('deny') : state === 'decided' && decision === 'allow';
      followed.isAllowed = mayRun && isCall(row) && (followed.deadline !== null || !isElsewhere);
      if (!followed.isAllowed) this.#requests.delete(id);
      if (followed.deadline) followed.deadline.at = now().at;
      if (!isElsewhere || !mayRun || !isCall(row)) recorder.answer(sessionId, id, followed.isAllowed, now());
      else if (followed.isAllowed) recorder.allowedUnseen(sessionId, id);
      else recorder.abandon(sessionId, [id]);
      if (isElsewhere && isAtRest(this.context.sessionStore.select(sessionId))) this.#endAllowed(sessionId);
    }
    this.#lookForResults(sessionId);
  }

  /** Stops following the allowed requests whose calls the agent's log shows as finished, and gives their ids. */
  async #takeFinished(sessionId: SessionId, except?: string): Promise<string[]> {
    const { approvalStore, calls } = this.context;
    const allowed = [...this.#requests].filter(
      ([id, each]) => each.sessionId === sessionId && each.isAllowed && id !== except,
    );
    const rows = allowed.flatMap(([id]) => approvalStore.find(id) ?? []);
    const finished = new Set<string>();
    for (const { id, request } of rows) if (await calls.isFinished(sessionId, request)) finished.add(id);
    return this.#takeAllowed(sessionId, (_each, id) => finished.has(id));
  }

  async #withFinished({ sessionId, request }: Asked, over: string[]): Promise<string[]> {
    return [...over, ...(await this.#takeFinished(sessionId, request.id).catch(() => []))];
  }

  #lookForResults(sessionId: SessionId): void {
    if (![...this.#requests.values()].some((each) => each.sessionId === sessionId && each.isAllowed)) return;
    const look =
      this.#looks.get(sessionId) ??
      coalesced(async () => this.context.recorder.end(sessionId, await this.#takeFinished(sessionId)));
    this.#looks.set(sessionId, look);
    inBackground('look for finished calls', look());
  }
}
