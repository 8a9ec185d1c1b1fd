import { EventEmitter } from 'node:events';
import type { SessionId } from '../../../shared/contract/ids';
import { deviceOf } from '../../../shared/contract/origin';
import type { RequestDetail } from '../../../shared/features/approvals/model';
import { isRunning } from '../../../shared/features/sessions/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Answer, IncomingRequest, Verdict } from '../../agents/requests';
import { currentOrigin } from '../../foundation/events/origin';
import { inBackground } from '../../foundation/log/log';
import type { LiveSession } from '../sessions/live-session';
import type { Sessions } from '../sessions/sessions';
import { decidedWith, toApproval, type ApprovalRow } from './approval-row';
import { checkAnswer } from './check-answer';
import { FileFollower } from './file-follower';
import { currentFingerprint, filesOf, identityOf } from './fingerprint';
import { Intake, type Asked, type Screening } from './intake';
import { applyEvent, OpenRequest, SESSION_ENDED, type ApprovalsContext } from './open-request';
import type { ParkedAnswers } from './parking';
import type { ApprovalEvent } from './transition';

const ENDED_UNSEEN = 'Its agent ended while Wheelhouse was closed. If you allowed it in the terminal, it may have run';

function alreadySettled(row: ApprovalRow): CockpitError {
  const by = row.rule ? ' by a rule' : '';
  const done = `It was already ${row.decision === 'allow' ? 'allowed' : 'denied'}${by}`;
  const what = row.state === 'decided' || row.state === 'delivered' ? done : toApproval(row).outcome;
  return new CockpitError('ALREADY_SETTLED', `${what}. Nothing more was sent.`, { approval: toApproval(row) });
}

function filesChanged(row: ApprovalRow): CockpitError {
  const advice = `Read it again with: wheelhouse approval show ${row.id}`;
  return new CockpitError('FINGERPRINT_MISMATCH', `Nothing was allowed, since a file has changed meanwhile. ${advice}`);
}

/** The queue: takes requests from agents and decisions from the operator. */
export class Approvals {
  /** A request is about to be allowed, on its card or without one. That waits for what listeners add to `work`. */
  readonly events = new EventEmitter<{
    operatorAllowing: [id: string, work: Promise<unknown>[]];
    allowingAtOnce: [asked: Asked, work: Promise<unknown>[]];
  }>();
  readonly #open = new Map<string, OpenRequest>();
  readonly #files = new Map<string, FileFollower>();
  readonly #intake: Intake;
  #parkedAnswers: ParkedAnswers | undefined;

  constructor(
    private readonly context: ApprovalsContext,
    private readonly sessions: Sessions,
    private readonly screening: Screening,
  ) {
    this.#intake = new Intake(context, screening, (asked) => {
      const work: Promise<unknown>[] = [];
      this.events.emit('allowingAtOnce', asked, work);
      return Promise.all(work);
    });
    sessions.events.on('request', (session, incoming) => inBackground('take a request', this.ask(session, incoming)));
  }

  /** Takes up the requests that were open when the app last ran, and parks or closes those of each session that ends. */
  restore(): void {
    const { store, events } = this.context;
    for (const row of store.unsettled().filter(({ parked }) => !parked)) {
      const session = this.sessions.find(row.sessionId);
      if (session && !this.#open.has(row.id)) this.#follow(row, session).resume();
      if (session) continue;
      events.commit(() => {
        const { parked, request, hints } = applyEvent(this.context, row, SESSION_ENDED);
        const hadDialog = request.channel !== 'acp' && request.channel !== 'cockpit';
        if (parked && hadDialog) store.update(row.id, { hints: [ENDED_UNSEEN, ...hints] });
      });
    }
    events.subscribe(({ event }) => {
      if (event.type === 'session.saved' && !isRunning(event.session)) this.leave(event.session.id);
    });
  }

  /** Parks or closes the requests of a session whose agent has ended, or is about to. */
  leave(sessionId: SessionId): void {
    for (const open of this.#open.values()) {
      if (open.sessionId !== sessionId) continue;
      open.apply(SESSION_ENDED);
      open.dispose();
    }
  }

  sendParkedAnswersTo(parkedAnswers: ParkedAnswers): void {
    this.#parkedAnswers = parkedAnswers;
  }

  /** For a parked request, which no agent's watcher follows. */
  applyToParked(row: ApprovalRow, event: ApprovalEvent): void {
    applyEvent(this.context, row, event);
  }

  /** Brings every card up to date, so that none that was answered meanwhile is shown again. */
  async checkAll(): Promise<void> {
    await Promise.all([...this.#open.values()].map((open) => open.checkStillOpen()));
  }

  /** Takes a request, or the same one again when its asker reconnects. */
  async ask(session: LiveSession, incoming: IncomingRequest): Promise<void> {
    const { request, channel } = incoming;
    const bound = incoming.binding ?? session.binding;
    if (!bound) return channel.reply(null);
    const binding = { ...bound, nativeId: request.nativeId ?? bound.nativeId };
    const asked = { sessionId: session.id, binding, cwd: request.cwd ?? session.cwd, request, detail: incoming.detail };
    const currentDetail = async (): Promise<RequestDetail> =>
      filesOf(asked).length > 0 ? ((await incoming.redescribe?.()) ?? asked.detail) : asked.detail;
    const describe = async (): Promise<Pick<ApprovalRow, 'detail' | 'hints'>> => {
      const detail = await currentDetail();
      return { detail, hints: await this.screening.hints(detail, asked.cwd, session) };
    };
    if (!this.context.store.find(request.id)) {
      // The fingerprint first: if a file changes in between, it is the fingerprint that is stale, and that is refused.
      const fingerprint = await currentFingerprint(asked);
      await this.#intake.record(session, channel, { ...asked, fingerprint, detail: await currentDetail() });
    }

    const row = this.context.store.find(request.id);
    if (!row || row.parked || identityOf(row) !== identityOf(asked) || !session.isLive) return channel.reply(null);
    let open = this.#open.get(row.id);
    if (!open && row.settledAt === null) (open = this.#follow(row, session)).resume();
    // Nobody else can have answered it before its dialog, and it never becomes a card.
    if (open && request.channel === 'mod') return open.connect(channel);
    await open?.review();
    if (open && this.#open.has(row.id) && filesOf(row).length > 0) {
      const files = new FileFollower(row, this.context, { describe, review: open.review });
      this.#files.get(row.id)?.dispose();
      this.#files.set(row.id, files);
      await files.refresh(open.canDeliver);
    }
    if (open && this.#open.has(row.id)) open.connect(channel);
    else channel.reply(null);
  }

  /** `alsoRecord` joins the transaction that saves the decision. */
  async decide(id: string, fingerprint: string, answer: Answer, alsoRecord?: () => void): Promise<ApprovalRow> {
    const { store } = this.context;
    checkAnswer(toApproval(store.get(id)), fingerprint, answer);
    const work: Promise<unknown>[] = [];
    if (answer.decision === 'allow') this.events.emit('operatorAllowing', id, work);
    await Promise.all(work);
    const refusal = await this.#open
      .get(id)
      ?.checkAnswerable(answer)
      .catch((error: Error) => error);
    const writes = answer.decision === 'allow' && filesOf(store.get(id)).length > 0;
    const isAsShown = !writes || (await currentFingerprint(store.get(id))) === fingerprint;
    if (!isAsShown) await this.#files.get(id)?.refresh();

    const origin = currentOrigin();
    const pending = (): ApprovalRow => {
      const row = store.get(id);
      if (row.state !== 'pending') throw alreadySettled(row);
      return row;
    };
    // Nothing waits in here, so of two decisions only the first finds it pending.
    const save = (): ApprovalRow =>
      this.context.events.commit(() => {
        pending();
        alsoRecord?.();
        const integration = origin.kind === 'integration' ? origin.name : null;
        return store.update(id, {
          ...decidedWith(answer, this.context.clock.now()),
          device: deviceOf(origin),
          integration,
        });
      });
    const row = pending();
    if (row.parked) {
      // Its files are compared when the resumed agent asks again, which is when a new diff can be shown.
      await this.#parkedAnswers?.take(row, answer, save);
      return store.get(id);
    }
    if (refusal) throw refusal;
    if (!isAsShown) throw filesChanged(row);
    const decided = save();
    this.#open.get(id)?.deliver();
    return decided;
  }

  /** For a request that the agent keeps no record of. */
  settle(id: string, verdict: Verdict): void {
    this.#open.get(id)?.apply({ kind: 'verdict', verdict });
  }

  setAside(id: string, setAside: boolean): ApprovalRow {
    const row = this.context.store.get(id);
    if (row.state !== 'pending') throw alreadySettled(row);
    return this.context.store.update(id, { setAside });
  }

  close(): void {
    for (const open of this.#open.values()) open.dispose(false);
  }

  #follow(asked: Pick<ApprovalRow, 'id' | 'request' | 'binding'>, session: LiveSession): OpenRequest {
    const open = new OpenRequest(asked, session, this.context, () => {
      this.#open.delete(asked.id);
      this.#files.get(asked.id)?.dispose();
      this.#files.delete(asked.id);
    });
    this.#open.set(asked.id, open);
    return open;
  }
}
