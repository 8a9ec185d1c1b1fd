import { toFailure } from '../../shared/errors';
import { MAX_TURN_BYTES } from '../../shared/model/turn';
import { refOf, type TaskRecord } from '../../shared/model/task';
import { revealControls } from '../../shared/text';
import type { SessionStore } from '../sessions/session-store';
import { inBackground } from '../system/log';
import type { Turns } from '../turns/turns';
import { isReachable } from './access';
import type { MessageRow } from './outbox';
import type { TaskStore } from './task-store';

// Both ends of a message matter: the first says what it is, the last how to reply.
const KEPT_AT_EACH_END = 8_000;

function asTurn(task: TaskRecord, given: string): string {
  const text = revealControls(given);
  if (Buffer.byteLength(text) <= MAX_TURN_BYTES) return text;
  const gap = `[This is too long for one message. Read all of it with task_show, task "${refOf(task)}".]`;
  const characters = Array.from(text);
  return [characters.slice(0, KEPT_AT_EACH_END).join(''), gap, characters.slice(-KEPT_AT_EACH_END).join('')].join(
    '\n\n',
  );
}

/** Makes turns of the messages in the outbox, each session's in order. */
export class Courier {
  readonly #busy = new Set<string>();

  constructor(
    private readonly store: TaskStore,
    private readonly turns: Turns,
    private readonly sessions: SessionStore,
    private readonly onDone: () => void,
  ) {}

  /** Gives the sessions that messages wait for. */
  deliver(): string[] {
    const waiting = this.store.outbox.waiting();
    for (const message of waiting) {
      const { sessionId } = message;
      if (this.#busy.has(sessionId) || !this.#isDue(message.id)) continue;
      this.#busy.add(sessionId);
      const done = this.#hand(message).finally(() => {
        this.#busy.delete(sessionId);
        this.onDone();
      });
      inBackground('send a task’s message', done);
    }
    return waiting.map(({ sessionId }) => sessionId);
  }

  #isDue(id: string): boolean {
    const message = this.store.outbox.find(id);
    if (message?.turnId !== null) return false;
    const task = this.store.select(message.taskId);
    return task.status === 'open' && !this.store.isPaused(task) && isReachable(this.sessions.select(message.sessionId));
  }

  async #hand({ id, taskId, sessionId, text, origin }: MessageRow): Promise<void> {
    const { outbox } = this.store;
    try {
      await this.turns.send(this.sessions.select(sessionId), asTurn(this.store.select(taskId), text), {
        origin: origin.kind === 'integration' ? 'integration' : 'cockpit',
        alsoRecord: (turn) => {
          if (!this.#isDue(id)) throw new Error('It was withdrawn meanwhile');
          outbox.update(id, { turnId: turn.id });
        },
      });
    } catch (error) {
      if (this.#isDue(id)) outbox.update(id, { failure: toFailure(error).message });
    }
  }
}
