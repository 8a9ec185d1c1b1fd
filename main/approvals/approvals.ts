import { CockpitError } from '../../shared/errors';
import type { DecidingRule, RequestDetail } from '../../shared/model/approval';
import { deviceOf } from '../../shared/model/origin';
import { isRunning } from '../../shared/model/session';
import { ALLOW, type Answer, type IncomingRequest, type Verdict } from '../agents/requests';
import { currentOrigin } from '../events/origin';
import type { Binding } from '../identity/verify';
import type { LiveSession } from '../sessions/live-session';
import type { Sessions } from '../sessions/sessions';
import { inBackground } from '../system/log';
import { sha256 } from '../system/secrets';
import { type ApprovalRow, toApproval } from './approval-row';
import { checkAnswer } from './check-answer';
import { applyNews, type ApprovalsContext, OpenRequest } from './open-request';
import { type News, transition } from './transition';

const SESSION_ENDED: News = { kind: 'abandoned', why: 'The session ended' };

/** Says what deserves a second look in a request, and which rule, if any, allows it. */
export interface Screening {
  hints(detail: RequestDetail, cwd: string, session: LiveSession): Promise<string[]>;
  allowingRule(detail: RequestDetail, cwd: string, session: LiveSession): Promise<DecidingRule | null>;
}

function alreadySettled(row: ApprovalRow): CockpitError {
  const by = row.rule ? ' by a rule' : '';
  const done = `It was already ${row.decision === 'allow' ? 'allowed' : 'denied'}${by}`;
  const what = row.state === 'decided' || row.state === 'delivered' ? done : row.outcome;
  return new CockpitError('ALREADY_SETTLED', `${what}. Nothing more was sent.`, { approval: toApproval(row) });
}

/** The queue: takes requests from agents and decisions from the operator. */
export class Approvals {
  readonly #open = new Map<string, OpenRequest>();
  #unsubscribe: () => void = () => undefined;

  constructor(
    private readonly context: ApprovalsContext,
    private readonly sessions: Sessions,
    private readonly screening: Screening,
  ) {
    sessions.news.on('request', (session, incoming) => inBackground('take a request', this.ask(session, incoming)));
  }

  /** Takes up the requests that were open when the app last ran, and closes those of each session that ends. */
  restore(): void {
    for (const row of this.context.store.unsettled()) {
      const session = this.sessions.find(row.sessionId);
      if (!session) applyNews(this.context, row, SESSION_ENDED);
      else if (!this.#open.has(row.id)) this.#follow(row, session).resume();
    }
    this.#unsubscribe = this.context.events.subscribe(({ event }) => {
      if (event.type !== 'session.saved' || isRunning(event.session)) return;
      for (const open of this.#open.values()) {
        if (open.sessionId !== event.session.id) continue;
        open.apply(SESSION_ENDED);
        open.dispose();
      }
    });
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
    const cwd = request.cwd ?? session.cwd;
    const fingerprint = sha256(
      JSON.stringify([session.id, binding.process, binding.nativeId, request.id, cwd, request.tool, request.input]),
    );
    if (!this.context.store.find(request.id)) await this.#record(session, incoming, { binding, cwd, fingerprint });

    const row = this.context.store.find(request.id);
    if (row?.fingerprint !== fingerprint || !session.isLive) return channel.reply(null);
    let open = this.#open.get(row.id);
    if (!open && row.settledAt === null) (open = this.#follow(row, session)).resume();
    await open?.review();
    if (open && this.#open.has(row.id)) open.connect(channel);
    else channel.reply(null);
  }

  /** `alsoRecord` joins the transaction that saves the decision. */
  async decide(id: string, fingerprint: string, answer: Answer, alsoRecord?: () => void): Promise<ApprovalRow> {
    const { store } = this.context;
    checkAnswer(toApproval(store.get(id)), fingerprint, answer);
    const refusal = await this.#open
      .get(id)
      ?.checkAnswerable(answer)
      .catch((error: Error) => error);

    // Nothing waits from here on, so of two decisions only the first finds it pending.
    const row = store.get(id);
    if (row.state !== 'pending') throw alreadySettled(row);
    if (refusal) throw refusal;
    const decided = this.context.events.commit(() => {
      alsoRecord?.();
      return store.update(id, { ...this.#prepare(id, answer), device: deviceOf(currentOrigin()) });
    });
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
    this.#unsubscribe();
    for (const open of this.#open.values()) open.dispose(false);
  }

  /** Puts a decision in the ledger, and gives the fields that must be stored in the same transaction. */
  #prepare(id: string, answer: Answer): Partial<ApprovalRow> {
    this.context.ledger.prepare(id, 'decision');
    return { state: 'decided', ...answer, decidedAt: Date.now() };
  }

  async #record(
    session: LiveSession,
    { request, detail, channel }: IncomingRequest,
    bound: { binding: Binding; cwd: string; fingerprint: string },
  ): Promise<void> {
    const { store, events } = this.context;
    const [{ identity, evidence: checks }, hints] = await Promise.all([
      session.verify(),
      this.screening.hints(detail, bound.cwd, session),
    ]);
    const isProven = identity.outcome === 'verified' && identity.nativeId === bound.binding.nativeId;
    let rule = isProven ? await this.screening.allowingRule(detail, bound.cwd, session) : null;
    try {
      if (rule) await channel.check?.(ALLOW);
    } catch {
      rule = null;
    }

    // It may have been answered in the terminal while the app was closed, and is then never shown.
    const records = session.watchRequest(request, () => undefined);
    const verdict = await records?.verdict(null).finally(() => records.dispose());
    // A dialog on the screen is the one that a hook has already brought, if there is such a card.
    const isDouble =
      request.channel === 'keys' && store.unsettledOf(session.id).some((open) => open.request.channel !== 'keys');
    if (!session.isLive || isDouble || store.find(request.id)) return;
    const settled =
      verdict && transition({ state: 'pending', decision: null, dispatched: false }, { kind: 'verdict', verdict });
    events.commit(() =>
      store.insert({
        id: request.id,
        sessionId: session.id,
        request,
        detail,
        hints,
        evidence: { identity, checks },
        createdAt: Math.round(request.askedAt),
        state: 'pending',
        ...bound,
        // One that a rule allows is never pending, so it is never shown or announced.
        ...(settled ? { ...settled, settledAt: Date.now() } : rule && { ...this.#prepare(request.id, ALLOW), rule }),
      }),
    );
  }

  #follow(asked: Pick<ApprovalRow, 'id' | 'request' | 'binding'>, session: LiveSession): OpenRequest {
    const open = new OpenRequest(asked, session, this.context, () => this.#open.delete(asked.id));
    this.#open.set(asked.id, open);
    return open;
  }
}
