import { LineTail } from '../../foundation/files/line-tail';
import { sumTokens, type Tokens } from '../turn-log';
import { parseRolloutLine, type RolloutLine } from './rollout-line';

// A subagent that has recorded no turn this long after it was spawned is not going to.
const START_MS = 15_000;

export interface SubagentTurn {
  threadId: string;
  turnId: string;
  rootTurnId: string;
  status: 'working' | 'completed' | 'interrupted';
  tokens: Tokens | null;
  updatedAt: number;
}

interface Subagent {
  tail?: LineTail;
  spawned?: { rootTurnId: string; at: number };
  turns: Map<string, SubagentTurn>;
}

/** The work of a thread's subagents, and of theirs in turn, as their own rollout files have it. */
export class Subagents {
  readonly #threads = new Map<string, Subagent>();

  /** Takes note of the subagents that a line names. False when it names none. */
  noteIn({ timestamp: at, payload: { item } }: RolloutLine, rootTurnId: string): boolean {
    const ids = item?.agent_thread_id ? [item.agent_thread_id] : (item?.receiver_thread_ids ?? []);
    for (const id of ids) {
      const subagent = this.note(id);
      if (item?.tool === 'spawn_agent' || item?.kind === 'started') subagent.spawned = { rootTurnId, at };
    }
    return ids.length > 0;
  }

  note(threadId: string): Subagent {
    const subagent: Subagent = this.#threads.get(threadId) ?? { turns: new Map() };
    this.#threads.set(threadId, subagent);
    return subagent;
  }

  async catchUp(findRollout: (threadId: string) => Promise<string | null>): Promise<void> {
    // The loop also reaches the subagents that it finds on its way.
    for (const [threadId, subagent] of this.#threads) {
      const path = subagent.tail ? null : await findRollout(threadId);
      if (path) subagent.tail = new LineTail(path, { offset: 0 });
      await subagent.tail?.read((line) => this.#add(threadId, subagent, line));
    }
  }

  turnsFor(rootTurnId: string): SubagentTurn[] {
    const all = [...this.#threads.values()].flatMap(({ turns }) => [...turns.values()]);
    return all.filter((turn) => turn.rootTurnId === rootTurnId);
  }

  areAtWorkFor(rootTurnId: string): boolean {
    const isStarting = ({ spawned, turns }: Subagent): boolean =>
      spawned?.rootTurnId === rootTurnId && turns.size === 0 && Math.abs(Date.now() - spawned.at) < START_MS;
    return (
      [...this.#threads.values()].some(isStarting) ||
      this.turnsFor(rootTurnId).some(({ status }) => status === 'working')
    );
  }

  clear(): void {
    this.#threads.clear();
  }

  #add(threadId: string, { turns }: Subagent, line: string): void {
    const record = parseRolloutLine(line);
    if (!record) return;
    const { type, turn_id: turnId = '', root_turn_id: rootTurnId, usage = null } = record.payload;
    // A subagent's file may begin with a copy of its parent's turns, which are their own roots.
    if (type === 'task_started' && rootTurnId && rootTurnId !== turnId)
      turns.set(turnId, { threadId, turnId, rootTurnId, status: 'working', tokens: null, updatedAt: 0 });
    const turn = turns.get(turnId);
    if (!turn) return;
    turn.updatedAt = record.timestamp;
    turn.tokens = sumTokens([turn.tokens, usage]);
    if (type === 'task_complete') turn.status = 'completed';
    if (type === 'turn_aborted') turn.status = 'interrupted';
    this.noteIn(record, turn.rootTurnId);
  }
}
