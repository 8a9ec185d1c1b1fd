import type { TurnId } from '../../../shared/contract/ids';
import type { Question } from '../../../shared/features/approvals/model';
import { isRunning } from '../../../shared/features/sessions/model';
import { isSlashCommand } from '../../../shared/features/turns/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkImages, checkMessage, checkText } from '../../agents/check-message';
import { BUSY } from '../../agents/paste-turn';
import { adapterOf } from '../../agents/registry';
import { ALLOW } from '../../agents/requests';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import type { ApprovalStore } from '../approvals/approval-store';
import type { Approvals } from '../approvals/approvals';
import type { Resumer } from '../conversations/resumer';
import { conversationOf, sessionEnded, type SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { isInProgress } from './transition';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';

export interface TurnsContext {
  store: TurnStore;
  events: EventLog;
  clock: Clock;
  resumer: Resumer;
  sessions: Sessions;
  sessionStore: SessionStore;
  approvals: Approvals;
  approvalStore: ApprovalStore;
}

// The provider's clock is not ours, and an agent that goes on by itself should get there first.
const AFTER_RESET_MS = 2 * 60_000;

const refusal = ({ state }: TurnRow, what: string): CockpitError =>
  new CockpitError('TURN_STATE', `That turn is ${state}, so ${what}.`);

/** What the operator can do with turns. */
export class Turns {
  constructor(private readonly context: TurnsContext) {}

  /** Queues a message. `TurnWriter` writes it once its agent is free, and `TurnTracker` follows it from there. */
  async send(session: SessionRow, text: string, more: Partial<TurnRow> = {}): Promise<TurnRow> {
    return this.context.store.enqueue({ ...(await this.address(session, text, more.images)), ...more });
  }

  /** Checks a message, and ties it to the conversation that the session holds now. It will go to no other. */
  async address(
    { id, launch }: SessionRow,
    given: string,
    images: string[] = [],
  ): Promise<Pick<TurnRow, 'sessionId' | 'text' | 'nativeId'>> {
    const { sessions, sessionStore, resumer } = this.context;
    const text = checkMessage(given, adapterOf(launch));
    await checkImages(images, adapterOf(launch));
    await resumer.wake(id);
    const session = await sessions.whenStarted(id);
    if (!session) throw sessionEnded('That session', sessionStore.select(id));
    // It would wait in the queue for ever.
    if (session.launch.background)
      throw new CockpitError(
        'IDENTITY_UNVERIFIED',
        'That session runs in the background. Type in its terminal, or move it here.',
      );
    await session.verify();
    return { sessionId: id, text, nativeId: conversationOf(sessionStore.select(id)) };
  }

  async retry(id: TurnId, atReset: boolean): Promise<TurnRow> {
    const { store, sessionStore, resumer } = this.context;
    const turn = store.get(id);
    const { sessionId, text, result, failure } = turn;
    if (turn.state !== 'failed') throw refusal(turn, 'there is nothing to retry');
    const resetsAt = failure?.resetsAt ?? null;
    if (atReset && resetsAt === null)
      throw new CockpitError('TURN_STATE', 'Its agent gave no time at which a limit resets.');
    const check = (): SessionRow => {
      const session = sessionStore.select(sessionId);
      if (session.failure?.turnId === id) return session;
      throw new CockpitError('TURN_STATE', 'The session has gone on since that turn. Send it a message instead.');
    };
    if (!isRunning(check())) await resumer.resume(sessionId);
    const hadBegun =
      Boolean(result?.message ?? result?.tokens ?? failure?.usedTools) ||
      (turn.origin === 'agent' && !turn.sender) ||
      !text;
    const images = hadBegun ? [] : turn.images;
    const message = await this.address(check(), hadBegun ? 'Continue' : text, images);
    // Again, since another retry or a switch of conversation may have come in between.
    check();
    return store.enqueue({
      ...message,
      images,
      notBefore: atReset && resetsAt !== null ? resetsAt + AFTER_RESET_MS : null,
    });
  }

  /** Undefined unless it waits on a question. */
  questionsOf({ approvalId }: TurnRow): Question[] | undefined {
    const detail = this.context.approvalStore.find(approvalId ?? '')?.detail;
    return detail?.kind === 'question' ? detail.questions : undefined;
  }

  async respond(id: TurnId, answers: string[]): Promise<TurnRow> {
    const { store, approvals, approvalStore } = this.context;
    const turn = store.get(id);
    const request = turn.approvalId === null ? undefined : approvalStore.find(turn.approvalId);
    if (request?.detail.kind !== 'question') throw refusal(turn, 'it has no question that can be answered from here');
    await approvals.decide(request.id, request.fingerprint, { ...ALLOW, answers });
    return store.get(id);
  }

  /** A command is not queued: it may be meant for the state that the operator sees now. */
  async runCommand({ id }: SessionRow, given: string): Promise<void> {
    const { store, sessions, resumer } = this.context;
    const text = checkText(given).trim();
    if (!isSlashCommand(text))
      throw new CockpitError('TEXT_REFUSED', 'A command starts with "/" and its name, as /compact does.');
    await resumer.wake(id);
    const session = await sessions.requireLive(id);
    const { commands, turns } = session.watcher;
    if (!commands) throw new CockpitError('NOT_SUPPORTED', `${session.adapter.label} has no commands.`);
    await session.requireVerified();
    const isBusy = store.open(id).some(({ state }) => isInProgress(state));
    const obstacle = isBusy ? BUSY : await turns?.obstacle();
    if (obstacle) throw new CockpitError('AGENT_NOT_READY', `The command was not run. ${obstacle}.`);
    await commands.run(text);
  }

  async steer(id: TurnId, given: string): Promise<TurnRow> {
    const { store, sessions } = this.context;
    const turn = store.get(id);
    if (turn.endedAt !== null || turn.nativeKey === null)
      throw refusal(turn, 'it cannot be steered. Send a message instead');
    const session = await sessions.requireLive(turn.sessionId);
    const channel = session.watcher.turns;
    if (!channel?.steer)
      throw new CockpitError(
        'NOT_SUPPORTED',
        `${session.adapter.label} cannot take a message in the middle of a turn. Queue a message, or cancel the turn.`,
      );
    const text = checkMessage(given, session.adapter);
    await session.requireVerified();
    const note = (change: (texts: string[]) => string[]): unknown =>
      store.update(store.get(id), { steering: change(store.get(id).steering) });
    // Recorded first: the agent holds it only in memory until its next step, and drops it if the turn ends before.
    note((texts) => [...texts, text]);
    await channel.steer({ key: turn.nativeKey }, text).catch((error: unknown) => {
      note((texts) => texts.filter((each) => each !== text));
      throw error;
    });
    return store.get(id);
  }

  async cancel(id: TurnId, onlyIfQueued = false): Promise<TurnRow> {
    const { store, sessions } = this.context;
    const turn = store.get(id);
    if (turn.state === 'queued')
      return store.apply(id, { kind: 'ended', state: 'cancelled', reason: 'Cancelled before it was sent' });
    if (onlyIfQueued) throw refusal(turn, 'it is too late to take it back');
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
    this.#setCancelling(current, true);
    await session.watcher.turns?.interrupt({ key: turn.nativeKey, text: turn.text }).catch((error: unknown) => {
      this.#setCancelling(store.get(id), false);
      throw error;
    });
    return store.get(id);
  }

  renew(id: TurnId): TurnRow {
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
  async wait(id: TurnId, timeoutSeconds: number | undefined, callerLeft: AbortSignal): Promise<TurnRow> {
    const { store, events } = this.context;
    const needsCaller = (row: TurnRow): boolean =>
      row.endedAt !== null ||
      row.state === 'stalled' ||
      row.state === 'uncertain' ||
      this.questionsOf(row) !== undefined;
    let turn: TurnRow | undefined;
    const look = (): boolean => (turn = store.find(id)) === undefined || needsCaller(turn);
    const isDue = await events.until(look, timeoutSeconds, callerLeft);
    if (!turn) throw new CockpitError('TURN_NOT_FOUND', `There is no turn "${id}".`);
    if (turn.endedAt !== null) await store.pass('reporting', turn);
    if (isDue) return turn;
    const why = turn.reason ? ` (${turn.reason.replace(/\.$/, '')})` : '';
    const request = turn.approvalId ? ` See: wheelhouse approval show ${turn.approvalId}` : '';
    throw new CockpitError('WAIT_TIMEOUT', `Turn ${id} is still ${turn.state}${why}. It was left as it is.${request}`);
  }

  #setCancelling(turn: TurnRow, isCancelling: boolean): void {
    const { store, approvalStore, events, clock } = this.context;
    events.commit(() => {
      store.update(turn, { cancelRequestedAt: isCancelling ? clock.now() : null });
      approvalStore.markTurnCancelled(turn.sessionId, isCancelling);
    });
  }
}
