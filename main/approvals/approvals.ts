import { CockpitError } from '../../shared/errors';
import { isRunning } from '../../shared/model/session';
import type { Answer, Binding, IncomingRequest } from '../agents/adapter';
import type { LiveSession } from '../sessions/live-session';
import type { Sessions } from '../sessions/sessions';
import { sha256 } from '../system/secrets';
import { type ApprovalRow, toApproval } from './approval-store';
import { applyNews, type ApprovalsContext, OpenRequest } from './open-request';
import { type News, transition } from './transition';

const SESSION_ENDED: News = { kind: 'abandoned', why: 'The session ended' };

function alreadySettled(row: ApprovalRow): CockpitError {
  const what = row.outcome ?? `It was already ${row.decision === 'allow' ? 'allowed' : 'denied'}`;
  return new CockpitError('ALREADY_SETTLED', `${what}. Nothing more was sent.`, { approval: toApproval(row) });
}

/** The queue: takes requests from agents and decisions from the operator. */
export class Approvals {
  readonly #open = new Map<string, OpenRequest>();
  #unsubscribe: () => void = () => undefined;

  constructor(
    private readonly context: ApprovalsContext,
    private readonly sessions: Sessions,
  ) {}

  /** Takes up the requests that were open when the app last ran, and closes those of each session that ends. */
  restore(): void {
    for (const row of this.context.store.unsettled()) {
      const session = this.sessions.find(row.sessionId);
      if (session) this.#follow(row, session).resume();
      else applyNews(this.context, row, SESSION_ENDED);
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
  async ask(session: LiveSession, binding: Binding, cwd: string, incoming: IncomingRequest): Promise<void> {
    const { store } = this.context;
    const { request, detail, channel } = incoming;
    const fingerprint = sha256(JSON.stringify([session.id, binding, request.id, cwd, request.tool, request.input]));
    const known = store.find(request.id);
    if (known) {
      const open = known.fingerprint === fingerprint ? this.#open.get(known.id) : undefined;
      await open?.review();
      return open && this.#open.has(known.id) ? open.connect(channel) : channel.reply(null);
    }

    const asked = { id: request.id, request, binding };
    // It may have been answered in the terminal while the app was closed, and is then never shown.
    const records = session.watcher.watchRequest?.(request, () => undefined);
    const verdict = await records?.verdict().finally(() => records.dispose());
    if (!session.isLive) return channel.reply(null);
    const settled =
      verdict && transition({ state: 'pending', decision: null, dispatched: false }, { kind: 'verdict', verdict });
    const standing = settled ? { ...settled, settledAt: Date.now() } : { state: 'pending' as const };
    store.insert({
      ...asked,
      sessionId: session.id,
      detail,
      cwd,
      fingerprint,
      createdAt: Math.round(request.askedAt),
      ...standing,
    });
    if (settled) return channel.reply(null);
    const open = this.#follow(asked, session);
    open.connect(channel);
    await open.review();
  }

  async decide(id: string, fingerprint: string, answer: Answer): Promise<ApprovalRow> {
    const { store, ledger, events } = this.context;
    if (store.get(id).fingerprint !== fingerprint) {
      const advice = `Read it again with: wheelhouse approval show ${id}`;
      throw new CockpitError('FINGERPRINT_MISMATCH', `That fingerprint is not this request’s. ${advice}`);
    }
    await this.#open.get(id)?.checkStillOpen();

    // Nothing waits from here on, so of two decisions only the first finds it pending.
    const row = store.get(id);
    if (row.state !== 'pending') throw alreadySettled(row);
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

  #follow(asked: Pick<ApprovalRow, 'id' | 'request' | 'binding'>, session: LiveSession): OpenRequest {
    const open = new OpenRequest(asked, session, this.context, () => this.#open.delete(asked.id));
    this.#open.set(asked.id, open);
    return open;
  }
}
