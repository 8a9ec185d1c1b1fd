import { CockpitError } from '../../../shared/contract/errors';
import type { ParsedInputOf } from '../../../shared/features';
import { isRunning } from '../../../shared/features/sessions/model';
import { adapterOf, type AgentRegistry } from '../../agents/registry';
import { ALLOW } from '../../agents/requests';
import type { EventLog } from '../../foundation/events/event-log';
import { currentOrigin } from '../../foundation/events/origin';
import type { ApprovalStore } from '../approvals/approval-store';
import type { Approvals } from '../approvals/approvals';
import type { Resumer } from '../conversations/resumer';
import type { Launcher } from '../sessions/launcher';
import { applyObservation, REAPED } from '../sessions/rules';
import { conversationOf, sessionEnded, type SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { checkMessage } from './message';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';

export interface TurnsContext {
  store: TurnStore;
  events: EventLog;
  agents: AgentRegistry;
  launcher: Launcher;
  resumer: Resumer;
  sessions: Sessions;
  sessionStore: SessionStore;
  approvals: Approvals;
  approvalStore: ApprovalStore;
}

interface SendOptions extends Partial<Pick<TurnRow, 'callbackUrl' | 'origin'>> {
  /** Joins the transaction that makes the turn. */
  alsoRecord?: (turn: TurnRow) => void;
}

const refusal = ({ state }: TurnRow, what: string): CockpitError =>
  new CockpitError('TURN_STATE', `That turn is ${state}, so ${what}.`);

/** What the operator can do with turns. */
export class Turns {
  constructor(private readonly context: TurnsContext) {}

  /** A first prompt is a turn like any other, recorded with its session. */
  async startSession(
    { agent, prompt, ...input }: ParsedInputOf<'session.new'>,
    alsoRecord?: (turn: TurnRow) => void,
  ): Promise<SessionRow> {
    const { agents, launcher } = this.context;
    const choice = await agents.choose(agent);
    const adapter = adapterOf(choice);
    if (!prompt) return launcher.start(choice, input);
    if (!adapter.conversations && !prompt.includes('\0'))
      return launcher.start(choice, { ...input, prompt }, (row) => this.#entitle(row, prompt));
    const text = checkMessage(prompt, adapter);
    return launcher.start(choice, input, (row) => {
      const turn = this.#enqueue(row, { text });
      alsoRecord?.(turn);
    });
  }

  async send(selected: SessionRow, given: string, { alsoRecord, ...fields }: SendOptions = {}): Promise<TurnRow> {
    const { sessions, sessionStore, resumer } = this.context;
    const { id } = selected;
    const text = checkMessage(given, adapterOf(selected.launch));
    if (selected.stopCause === REAPED) {
      await sessions.stop(id, REAPED);
      // Another message may have woken it first.
      await resumer
        .resume(id)
        .catch((error: Error) => (isRunning(sessionStore.select(id)) ? undefined : Promise.reject(error)));
    }
    const session = await sessions.whenStarted(id);
    if (!session) throw sessionEnded('That session', sessionStore.select(id));
    // The message is for the conversation that it holds now, and will go to no other.
    await session.verify();
    const row = sessionStore.select(id);
    return this.context.events.commit(() => {
      const turn = this.#enqueue(row, { ...fields, text, nativeId: conversationOf(row) });
      alsoRecord?.(turn);
      return turn;
    });
  }

  async respond(id: string, text: string): Promise<TurnRow> {
    const { store, approvals, approvalStore } = this.context;
    const turn = store.get(id);
    const request = turn.approvalId === null ? undefined : approvalStore.find(turn.approvalId);
    if (request?.detail.kind !== 'question') throw refusal(turn, 'it has no question that can be answered from here');
    await approvals.decide(request.id, request.fingerprint, { ...ALLOW, answers: [text] });
    return store.get(id);
  }

  async cancel(id: string): Promise<TurnRow> {
    const { store, sessions } = this.context;
    const turn = store.get(id);
    if (turn.state === 'queued')
      return store.apply(id, { kind: 'ended', state: 'cancelled', reason: 'Cancelled before it was sent' });
    if (turn.endedAt !== null) throw refusal(turn, 'there is nothing to cancel');
    if (turn.nativeKey === null)
      throw refusal(turn, 'it is not known whether the agent has it. Look at its terminal, then close the turn');

    const session = await sessions.requireLive(turn.sessionId);
    const { identity } = await session.verify();
    if (identity.outcome !== 'verified' || identity.nativeId !== turn.nativeId) {
      throw new CockpitError(
        'IDENTITY_UNVERIFIED',
        `Nothing was interrupted. ${identity.reason ?? 'The session holds another conversation now.'}`,
        { identity },
      );
    }
    const current = store.get(id);
    if (current.endedAt !== null) return current;
    store.update(current, { cancelRequestedAt: Date.now() });
    await session.watcher.turns?.interrupt({ key: turn.nativeKey, text: turn.text }).catch((error: unknown) => {
      store.update(store.get(id), { cancelRequestedAt: null });
      throw error;
    });
    return store.get(id);
  }

  renew(id: string): TurnRow {
    const { store } = this.context;
    const turn = store.get(id);
    if (turn.state !== 'working' && turn.state !== 'stalled') throw refusal(turn, 'there is nothing to renew');
    const renewed = store.apply(id, { kind: 'renewed' });
    if (renewed.state === 'stalled')
      throw new CockpitError(
        'TURN_STATE',
        'That turn has run for 12 hours, which cannot be extended. Cancel or close it.',
      );
    return renewed;
  }

  /** Resolves once there is something for the caller to do, or nothing more to wait for. */
  async wait(id: string, timeoutSeconds: number | undefined, callerLeft: AbortSignal): Promise<TurnRow> {
    const { store, events, approvalStore } = this.context;
    const needsCaller = ({ state, endedAt, approvalId }: TurnRow): boolean =>
      endedAt !== null ||
      state === 'stalled' ||
      state === 'uncertain' ||
      approvalStore.find(approvalId ?? '')?.detail.kind === 'question';
    let turn: TurnRow | undefined;
    const look = (): boolean => (turn = store.find(id)) === undefined || needsCaller(turn);
    const isDue = await events.until(look, timeoutSeconds, callerLeft);
    if (!turn) throw new CockpitError('TURN_NOT_FOUND', `There is no turn "${id}".`);
    if (isDue) return turn;
    const why = turn.reason ? ` (${turn.reason.replace(/\.$/, '')})` : '';
    const request = turn.approvalId ? ` See: wheelhouse approval show ${turn.approvalId}` : '';
    throw new CockpitError('WAIT_TIMEOUT', `Turn ${id} is still ${turn.state}${why}. It was left as it is.${request}`);
  }

  #enqueue(session: SessionRow, fields: Partial<TurnRow> & { text: string }): TurnRow {
    return this.context.events.commit(() => {
      this.#entitle(session, fields.text);
      const origin = currentOrigin().kind === 'integration' ? 'integration' : 'cockpit';
      return this.context.store.insert({ sessionId: session.id, origin, state: 'queued', ...fields });
    });
  }

  #entitle(session: SessionRow, text: string): void {
    const titled = applyObservation(session, { title: { text, source: 'prompt' } });
    this.context.sessionStore.update(session.id, { ...titled, lastActivityAt: Date.now() });
  }
}
