import { CockpitError } from '../../shared/errors';
import { isRunning } from '../../shared/model/session';
import { plural } from '../../shared/text';
import type { Answer, IncomingRequest } from '../agents/requests';
import type { Binding } from '../identity/verify';
import type { LiveSession } from '../sessions/live-session';
import type { Sessions } from '../sessions/sessions';
import { inBackground } from '../system/log';
import { sha256 } from '../system/secrets';
import { type ApprovalRow, toApproval } from './approval-store';
import { applyNews, type ApprovalsContext, OpenRequest } from './open-request';
import { type News, transition } from './transition';

const SESSION_ENDED: News = { kind: 'abandoned', why: 'The session ended' };

function alreadySettled(row: ApprovalRow): CockpitError {
  const what = row.outcome ?? `It was already ${row.decision === 'allow' ? 'allowed' : 'denied'}`;
  return new CockpitError('ALREADY_SETTLED', `${what}. Nothing more was sent.`, { approval: toApproval(row) });
}

function checkAnswer({ id, fingerprint, detail }: ApprovalRow, given: string, { decision, answers }: Answer): void {
  if (fingerprint !== given) {
    throw new CockpitError(
      'FINGERPRINT_MISMATCH',
      `That fingerprint is not this request’s. Read it again with: wheelhouse approval show ${id}`,
    );
  }
  const needed = detail.kind === 'question' ? detail.questions.length : 0;
  if (decision === 'deny' || (answers?.length ?? 0) === needed) return;
  const advice =
    needed === 0
      ? 'It is not a question. Allow or deny it.'
      : `It needs ${plural(needed, 'answer')}. Use: wheelhouse approval answer`;
  throw new CockpitError('INVALID_INPUT', advice);
}

/** The queue: takes requests from agents and decisions from the operator. */
export class Approvals {
  readonly #open = new Map<string, OpenRequest>();
  #unsubscribe: () => void = () => undefined;

  constructor(
    private readonly context: ApprovalsContext,
    private readonly sessions: Sessions,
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
    if (!session.binding) return channel.reply(null);
    const binding = { ...session.binding, nativeId: request.nativeId ?? session.binding.nativeId };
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

  async decide(id: string, fingerprint: string, answer: Answer): Promise<ApprovalRow> {
    const { store, ledger, events } = this.context;
    checkAnswer(store.get(id), fingerprint, answer);
    const refusal = await this.#open
      .get(id)
      ?.checkAnswerable()
      .catch((error: Error) => error);

    // Nothing waits from here on, so of two decisions only the first finds it pending.
    const row = store.get(id);
    if (row.state !== 'pending') throw alreadySettled(row);
    if (refusal) throw refusal;
    const decided = events.commit(() => {
      ledger.prepare(id, 'decision');
      return store.update(id, { state: 'decided', ...answer, decidedAt: Date.now() });
    });
    this.#open.get(id)?.deliver();
    return decided;
  }

  close(): void {
    this.#unsubscribe();
    for (const open of this.#open.values()) open.dispose(false);
  }

  async #record(
    session: LiveSession,
    { request, detail }: IncomingRequest,
    bound: { binding: Binding; cwd: string; fingerprint: string },
  ): Promise<void> {
    const { store } = this.context;
    // It may have been answered in the terminal while the app was closed, and is then never shown.
    const records = session.watcher.watchRequest?.(request, () => undefined);
    const verdict = await records?.verdict(null).finally(() => records.dispose());
    // A dialog on the screen is the one that a hook has already brought, if there is such a card.
    const isDouble =
      request.channel === 'keys' && store.unsettledOf(session.id).some((open) => open.request.channel !== 'keys');
    if (!session.isLive || isDouble || store.find(request.id)) return;
    const settled =
      verdict && transition({ state: 'pending', decision: null, dispatched: false }, { kind: 'verdict', verdict });
    const standing = settled ? { ...settled, settledAt: Date.now() } : { state: 'pending' as const };
    store.insert({
      id: request.id,
      sessionId: session.id,
      request,
      detail,
      createdAt: Math.round(request.askedAt),
      ...bound,
      ...standing,
    });
  }

  #follow(asked: Pick<ApprovalRow, 'id' | 'request' | 'binding'>, session: LiveSession): OpenRequest {
    const open = new OpenRequest(asked, session, this.context, () => this.#open.delete(asked.id));
    this.#open.set(asked.id, open);
    return open;
  }
}
