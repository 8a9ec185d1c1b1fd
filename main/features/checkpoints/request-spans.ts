import type { SessionId } from '../../../shared/contract/ids';
import type { Approval } from '../../../shared/features/approvals/model';
import { isRunning } from '../../../shared/features/sessions/model';
import { coalescedByKey } from '../../../shared/lib/serial';
import type { ApprovalRow } from '../../core/approvals/approval-row';
import type { ApprovalStore } from '../../core/approvals/approval-store';
import type { Approvals } from '../../core/approvals/approvals';
import { filesOf } from '../../core/approvals/fingerprint';
import { isReadOnlyRequest } from '../../core/approvals/read-only';
import type { SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { Calls } from '../transcripts/calls';
import { justAfterNow, justBeforeNow } from './file-times';
import type { Deadline, NewSpan, Recorder } from './recorder';
import type { Tables } from './tables';

/** How long a checkpoint may hold up a rule's answer. */
export const RULE_WAIT_MS = 100;
/** Only a script answers a card sooner than this. */
const READING_MS = 750;

interface Context {
  recorder: Recorder;
  tables: Tables;
  events: EventLog;
  sessionStore: SessionStore;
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
  /** Resolves when its card's checkpoint has been read, or the card is old enough to have been read itself. */
  ready?: Promise<void>;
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

/** Has checkpoints taken when a request comes, when it is answered, and when its call is over. */
export class RequestSpans {
  readonly #requests = new Map<string, Followed>();
  readonly #endFinished = coalescedByKey(async (sessionId: SessionId) =>
    this.context.recorder.end(sessionId, await this.#takeFinished(sessionId)),
  );

  constructor(private readonly context: Context) {
    const { recorder, tables, events, sessionStore, approvals, approvalStore, calls } = context;
    for (const { id, sessionId } of tables.spans.select("WHERE state = 'open' AND kind != 'turn'")) {
      if (approvalStore.find(id)?.state === 'pending')
        this.#requests.set(id, { sessionId, isAllowed: false, deadline: null });
      // It may have ended at any time while the app was closed.
      else recorder.abandon(sessionId, [id]);
    }
    approvals.events.on('operatorAllowing', (id, work) =>
      work.push(this.#requests.get(id)?.ready ?? Promise.resolve()),
    );
    approvals.events.on('allowingAtOnce', (asked, work) => work.push(this.#beforeRuleAllows(asked)));
    calls.changes.on('grown', (sessionId) => this.#lookForResults(sessionId));
    sessionStore.changes.on(
      'changed',
      (before, after) => isAtRest(after) && !isAtRest(before) && this.#endAllowed(after.id),
    );
    events.subscribe(({ event }) => event.type === 'approval.saved' && this.#onApproval(event.approval));
  }

  /** Stops following a session's allowed requests, or those of them that `isOver` picks, and gives their ids. */
  takeAllowed(sessionId: SessionId, isOver: (each: Followed, id: string) => boolean = () => true): string[] {
    const over = [...this.#requests].filter(
      ([id, each]) => each.sessionId === sessionId && each.isAllowed && isOver(each, id),
    );
    for (const [id] of over) this.#requests.delete(id);
    return over.map(([id]) => id);
  }

  /** Claude Code, and an agent that does not say which call it asks about, run them one by one: earlier ones are over. */
  #follow({ sessionId, request }: Asked, followed: Followed): string[] {
    const thread = request.callId === null || request.channel === 'mod' ? (request.subagent?.id ?? '') : undefined;
    const over = thread === undefined ? [] : this.takeAllowed(sessionId, (each) => each.thread === thread);
    this.#requests.set(request.id, Object.assign(followed, { thread }));
    return over;
  }

  #endAllowed(sessionId: SessionId): void {
    this.context.recorder.end(sessionId, this.takeAllowed(sessionId), justAfterNow());
  }

  async #beforeRuleAllows(asked: Asked): Promise<void> {
    const { recorder } = this.context;
    if (recorder.isOutsideCheckout(asked.sessionId)) return;
    // The spans of earlier calls end as their results show, so none of them takes in a later call's work.
    if (await isReadOnlyRequest(asked.detail, asked.cwd)) return recorder.noteReadOnly(spanOf(asked, 'request'));
    const deadline = { at: Infinity };
    const ending = this.#withFinished(
      asked,
      this.#follow(asked, { sessionId: asked.sessionId, isAllowed: true, deadline }),
    );
    const options = { ending, waitMs: RULE_WAIT_MS, isOptional: true, mayGoEarly: true };
    return recorder.open(spanOf(asked, 'request'), deadline, options);
  }

  #onApproval({ id, state, fingerprint }: Approval): void {
    const { recorder, approvalStore } = this.context;
    const followed = this.#requests.get(id);
    const row = (followed || state === 'pending') && approvalStore.find(id);
    if (!row || row.request.channel === 'trust') return;
    const { sessionId, decision, outcome } = row;
    if (row.parked) {
      // What runs after the resume is another request.
      if (this.#requests.delete(id)) recorder.answer(sessionId, id, false, justBeforeNow());
      return;
    }
    if (state === 'pending') {
      // A card whose files have changed needs a checkpoint that holds them.
      if (followed?.isAllowed === false && followed.fingerprint === fingerprint) return;
      const deadline = { at: Infinity };
      const card: Followed = { sessionId, isAllowed: false, deadline, fingerprint };
      const ending = this.#withFinished(row, this.#follow(row, card));
      card.ready = recorder.atMost(READING_MS, recorder.open(spanOf(row, 'card'), deadline, { ending }));
      return;
    }
    if (followed && !followed.isAllowed) {
      const isElsewhere = state === 'answered_elsewhere';
      const mayRun = isElsewhere ? !outcome?.startsWith('deny') : state === 'decided' && decision === 'allow';
      followed.isAllowed = mayRun && isCall(row) && (followed.deadline !== null || !isElsewhere);
      if (!followed.isAllowed) this.#requests.delete(id);
      if (followed.deadline) followed.deadline.at = justBeforeNow();
      if (!isElsewhere || !mayRun || !isCall(row)) recorder.answer(sessionId, id, followed.isAllowed, justBeforeNow());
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
    return this.takeAllowed(sessionId, (_each, id) => finished.has(id));
  }

  async #withFinished({ sessionId, request }: Asked, over: string[]): Promise<string[]> {
    return [...over, ...(await this.#takeFinished(sessionId, request.id).catch(() => []))];
  }

  #lookForResults(sessionId: SessionId): void {
    if (![...this.#requests.values()].some((each) => each.sessionId === sessionId && each.isAllowed)) return;
    inBackground('look for finished calls', this.#endFinished(sessionId));
  }
}
