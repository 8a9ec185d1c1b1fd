import { toFailure } from '../../../shared/contract/errors';
import { DIALOG } from '../../agents/paste-turn';
import { log } from '../../foundation/log/log';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { isInProgress } from './transition';
import type { TurnRow } from './turn-row';
import type { TurnStore } from './turn-store';

// Clearing a draft or leaving copy mode makes no event, so a held turn looks again.
const LOOK_AGAIN_MS = 500;

/** Takes each session's queued turns to its agent, oldest first and one at a time. */
export class TurnWriter {
  /** The sessions being looked at, and whether each has changed meanwhile. */
  readonly #busy = new Map<string, boolean>();
  readonly #held = new Map<string, NodeJS.Timeout>();
  #closed = false;

  constructor(
    private readonly turns: TurnStore,
    private readonly sessions: Sessions,
    private readonly sessionStore: SessionStore,
  ) {}

  advance(sessionId: string): void {
    const running = this.#busy.has(sessionId);
    this.#busy.set(sessionId, true);
    if (!running) void this.#run(sessionId);
  }

  close(): void {
    this.#closed = true;
    this.#held.forEach(clearTimeout);
  }

  async #run(sessionId: string): Promise<void> {
    while (this.#busy.get(sessionId) && !this.#closed) {
      this.#busy.set(sessionId, false);
      clearTimeout(this.#held.get(sessionId));
      this.#held.delete(sessionId);
      const lookAgain = await this.#writeNext(sessionId).catch((error: unknown) =>
        log.error({ err: error }, 'Failed: write a turn'),
      );
      if (lookAgain && !this.#closed)
        this.#held.set(
          sessionId,
          setTimeout(() => this.advance(sessionId), LOOK_AGAIN_MS),
        );
    }
    this.#busy.delete(sessionId);
  }

  /** Resolves to whether it should look again by itself. */
  async #writeNext(sessionId: string): Promise<boolean> {
    const open = this.turns.open(sessionId);
    const [next, ...later] = open.filter(({ state }) => state === 'queued');
    if (!next) return false;
    const hold = (reason: string, turn: TurnRow = next): void =>
      void this.turns.apply(turn.id, { kind: 'held', reason });
    for (const turn of later) hold('An earlier message goes first', turn);

    const session = await this.sessions.whenStarted(sessionId);
    const channel = session?.watcher.turns;
    const { agentActivity, request } = this.sessionStore.select(sessionId);
    const waiting = request !== null ? 'A request waits for your answer' : agentActivity === 'waiting' ? DIALOG : null;
    const blocked =
      waiting ?? (open.some(({ state }) => isInProgress(state)) ? 'The agent is working on another turn' : null);
    if (!session || !channel || blocked) {
      hold(session && blocked ? blocked : 'The session is not running');
      return false;
    }

    try {
      const { identity } = await session.verify();
      const { nativeId } = identity;
      const obstacle = identity.outcome === 'verified' ? await channel.obstacle() : identity.reason;
      if (obstacle !== null || nativeId === null) {
        hold(obstacle?.replace(/\.$/, '') ?? '');
        return true;
      }
      if (next.nativeId !== null && next.nativeId !== nativeId) {
        this.turns.apply(next.id, {
          kind: 'ended',
          state: 'failed',
          reason: 'It was not sent, since the session holds another conversation now',
        });
        return false;
      }
      await session.noteOwnProcesses();
      await channel.write(next, () => {
        // It may have been cancelled while we looked.
        if (this.#closed || this.turns.apply(next.id, { kind: 'dispatched', nativeId }).state !== 'sent')
          throw new Error('Not to be sent');
      });
      this.turns.apply(next.id, { kind: 'written' });
      return false;
    } catch (error) {
      const reason = toFailure(error).message.replace(/\.$/, '');
      hold(reason);
      return this.turns.apply(next.id, { kind: 'write-failed', reason }).state === 'queued';
    }
  }
}
