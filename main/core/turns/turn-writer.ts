import type { SessionId } from '../../../shared/contract/ids';
import { toFailure } from '../../../shared/protocol/errors';
import { DIALOG } from '../../agents/paste-turn';
import type { TurnChannel } from '../../agents/watcher';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import { log } from '../../foundation/log/log';
import type { Resumer } from '../conversations/resumer';
import type { LiveSession } from '../sessions/live-session';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { PARKED_ANSWER } from './notices';
import { isInProgress } from './transition';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';

// Clearing a draft or leaving copy mode makes no event, so a held turn looks again.
const LOOK_AGAIN_MS = 500;
// Timers stand still while the machine sleeps, so a long wait is taken in steps.
const WAIT_STEP_MS = 60_000;

/** Takes each session's queued turns to its agent, oldest first and one at a time. */
export class TurnWriter {
  /** The sessions being looked at, and whether each has changed meanwhile. */
  readonly #busy = new Map<string, boolean>();
  readonly #held = new Map<SessionId, ClockTimer>();
  #closed = false;

  constructor(
    private readonly turns: TurnStore,
    private readonly sessions: Sessions,
    private readonly sessionStore: SessionStore,
    private readonly resumer: Resumer,
    private readonly clock: Clock,
  ) {}

  advance(sessionId: SessionId): void {
    const running = this.#busy.has(sessionId);
    this.#busy.set(sessionId, true);
    if (!running) void this.#run(sessionId);
  }

  close(): void {
    this.#closed = true;
  }

  async #run(sessionId: SessionId): Promise<void> {
    while (this.#busy.get(sessionId) && !this.#closed) {
      this.#busy.set(sessionId, false);
      this.#held.get(sessionId)?.dispose();
      this.#held.delete(sessionId);
      const waitMs = await this.#writeNext(sessionId).catch((error: unknown) =>
        log.error({ err: error }, 'Failed: write a turn'),
      );
      if (!waitMs) continue;
      const timer = this.clock.timer('look at a held turn', () => this.advance(sessionId));
      this.#held.set(sessionId, timer);
      timer.start(waitMs);
    }
    this.#busy.delete(sessionId);
  }

  /** Resolves to the time after which it should look again by itself, or null. */
  async #writeNext(sessionId: SessionId): Promise<number | null> {
    const open = this.turns.open(sessionId);
    const [next, ...later] = open
      .filter(({ state }) => state === 'queued')
      .sort((a, b) => Number(b.kind === PARKED_ANSWER) - Number(a.kind === PARKED_ANSWER));
    if (!next) return null;
    const hold = (reason: string, turn: TurnRow = next): void =>
      void this.turns.apply(turn.id, { kind: 'held', reason });
    for (const turn of later) hold('An earlier message goes first', turn);

    const dueIn = (next.notBefore ?? 0) - this.clock.now();
    if (dueIn > 0) {
      hold('It waits for the usage limit to reset');
      return Math.min(dueIn, WAIT_STEP_MS);
    }
    await this.resumer.wake(sessionId).catch((error: unknown) => this.#fail(next, toFailure(error).message));
    const session = await this.sessions.whenStarted(sessionId);
    const channel = session?.watcher.turns;
    const { agentActivity, request, identity: lastSeen } = this.sessionStore.select(sessionId);
    const waiting = request !== null ? 'A request waits for your answer' : agentActivity === 'waiting' ? DIALOG : null;
    const blocked =
      waiting ?? (open.some(({ state }) => isInProgress(state)) ? 'The agent is working on another turn' : null);
    if (!session || !channel || blocked) {
      hold(session && blocked ? blocked : 'The session is not running');
      return null;
    }

    try {
      const identity = lastSeen?.outcome === 'verified' ? lastSeen : (await session.verify()).identity;
      const obstacle = identity.outcome === 'verified' ? await channel.obstacle() : (identity.reason ?? '');
      if (obstacle === null) await this.#write(next, session, channel);
      else hold(obstacle.replace(/\.$/, ''));
      return obstacle === null ? null : LOOK_AGAIN_MS;
    } catch (error) {
      const reason = toFailure(error).message.replace(/\.$/, '');
      hold(reason);
      return this.turns.apply(next.id, { kind: 'write-failed', reason }).state === 'queued' ? LOOK_AGAIN_MS : null;
    }
  }

  async #write(turn: TurnRow, session: LiveSession, channel: TurnChannel): Promise<void> {
    await Promise.all([session.noteOwnProcesses(), this.turns.pass('writing', turn)]);
    // A channel that types is verified once it holds the keyboard.
    if (!channel.isTyped) await session.requireVerified();
    await channel.write(turn, () => {
      const nativeId = session.binding?.nativeId ?? '';
      if ((turn.nativeId ?? nativeId) !== nativeId)
        this.#fail(turn, 'It was not sent, since the session holds another conversation now');
      try {
        this.turns.checks.emit('dispatching', turn);
      } catch (error) {
        this.#fail(turn, `It was not sent. ${toFailure(error).message}`);
      }
      // It may also have been cancelled while we looked.
      if (this.#closed || this.turns.apply(turn.id, { kind: 'dispatched', nativeId }).state !== 'sent')
        throw new Error('Not to be sent');
    });
    this.turns.apply(turn.id, { kind: 'written' });
  }

  #fail({ id }: TurnRow, reason: string): void {
    this.turns.apply(id, { kind: 'ended', state: 'failed', reason });
  }
}
