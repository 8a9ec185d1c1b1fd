import { happenedAfter } from '../../foundation/clock/set-back';
import { parseJson } from '../../foundation/files/files';
import { classifyFailure, inPlainWords } from '../api-failure';
import { hookRefusal, noteToolError, sumTokens, type LogSource, type Tokens, type TurnReader } from '../turn-log';
import type { RecordedTurn } from '../watcher';
import {
  asTyped,
  INTERRUPTION,
  MENTIONS_A_TURN,
  ToolResults,
  TurnRecord,
  type Refusal,
  type UserRecord,
} from './records';
import { readAssignments } from './subagents';

/** Reads turns from Claude Code's transcript. */
export class ClaudeTurnReader implements TurnReader {
  /** The id of the latest record of a refused prompt. */
  lastRefusal: string | undefined;
  #current: RecordedTurn | null = null;
  /** A command run with "!" becomes a turn if the model then answers it. */
  #shellCommand: UserRecord | undefined;
  /** The subagents' messages that some turn has counted. */
  readonly #counted = new Set<string>();
  /** By turn, until it has ended: the id that its subagents' transcripts name it by. */
  readonly #promptIds = new Map<string, string>();
  /** Turns that have ended while subagents of theirs still work. They end with the turn that reports on those. */
  #held: RecordedTurn[] = [];
  /** A message has one record for each of its blocks, all with its usage. */
  readonly #usage = new Map<string, Tokens>();

  get isBusy(): boolean {
    return this.#current !== null || this.#held.length > 0;
  }

  /** False while only subagents work. */
  get isAnswering(): boolean {
    return this.#current !== null;
  }

  isOpen(key: string): boolean {
    return [this.#current, ...this.#held].some((turn) => turn?.key === key);
  }

  add(line: string): RecordedTurn[] {
    const record = MENTIONS_A_TURN.test(line) ? parseJson(line, TurnRecord) : null;
    if (!record) return [];
    const { timestamp: at } = record;
    if (record.type === 'system' && record.subtype === 'informational') return this.#refuse(record);
    if (record.type === 'user' && record.origin) return [...this.#end('interrupted', at), this.#begin(record)];
    if (record.type === 'user' && !this.#current && record.message.content.startsWith('<bash-input>'))
      this.#shellCommand = record;
    if (record.type === 'assistant' && !this.#current && this.#shellCommand) this.#begin(this.#shellCommand);
    const turn = this.#current;
    if (!turn) return [];
    turn.updatedAt = at;

    if (record.type === 'user') {
      const results = line.includes('"is_error":true') ? parseJson(line, ToolResults)?.message.content : [];
      for (const { is_error: failed, content } of results ?? []) if (failed) noteToolError(turn, content);
      return record.message.content.startsWith(INTERRUPTION) ? this.#end('interrupted', at) : [turn];
    }
    if (record.type === 'assistant') {
      const { id, content, usage } = record.message;
      if (record.isApiErrorMessage) {
        turn.error = inPlainWords(content);
        turn.failure = classifyFailure(
          content,
          record.error,
          record.quotaLimits && record.quotaLimits.resetsAt * 1_000,
        );
        return this.#end('failed', at);
      }
      if (usage) this.#usage.set(id, usage);
      turn.result = {
        ...turn.result,
        message: content || turn.result.message,
        tokens: sumTokens(this.#usage.values()),
      };
      return [turn];
    }
    if (record.pendingBackgroundAgentCount > 0) {
      this.#held.push(turn);
      this.#current = null;
      return [turn];
    }
    const report = turn.prompt?.by === 'agent' ? turn.result.message : null;
    return [...this.#release('completed', at, report), ...this.#end('completed', at)];
  }

  async withSubagents(changed: RecordedTurn[], { path, since }: LogSource): Promise<RecordedTurn[]> {
    const ended = changed.filter(({ status, prompt }) => status !== 'working' && happenedAfter(since, prompt?.at ?? 0));
    const used = new Map(
      await Promise.all(ended.map(async (turn) => [turn, await this.#subagentUsage(turn, path)] as const)),
    );
    for (const { key, status } of changed) if (status !== 'working') this.#promptIds.delete(key);
    return changed.map((turn) => {
      const parts = [turn.result.tokens];
      for (const [id, tokens] of used.get(turn) ?? []) {
        if (!this.#counted.has(id)) parts.push(tokens);
        this.#counted.add(id);
      }
      return { ...turn, result: { ...turn.result, tokens: sumTokens(parts) } };
    });
  }

  /** The agent says that it is idle, with no end on record: Esc before any output leaves none. */
  idleSince(at: number): RecordedTurn[] {
    const open = this.#current ? [this.#current, ...this.#held] : this.#held;
    return open.every(({ updatedAt }) => updatedAt < at)
      ? [...this.#release('interrupted', at, null), ...this.#end('interrupted', at)]
      : [];
  }

  /** A subagent that no open turn began, as after /fork, counts for the turn that reports on it. */
  async #subagentUsage({ key, prompt }: RecordedTurn, path: string): Promise<[string, Tokens][]> {
    const reported = prompt?.by === 'agent' ? /<task-id>([\w-]+)</.exec(prompt.text ?? '')?.[1] : undefined;
    const assignments = await readAssignments(path, prompt?.at ?? 0, reported);
    const own = assignments.filter(({ promptId }) => promptId && promptId === this.#promptIds.get(key));
    const latest = assignments.findLast(({ agentId }) => agentId === reported);
    if (latest && ![...this.#promptIds.values()].includes(latest.promptId ?? '')) own.push(latest);
    return own.flatMap(({ usage }) => [...usage]);
  }

  #begin({ uuid: key, promptId, origin, message, timestamp: at }: UserRecord): RecordedTurn {
    if (promptId) this.#promptIds.set(key, promptId);
    this.#shellCommand = undefined;
    this.#usage.clear();
    const by = origin && origin.kind !== 'human' ? 'agent' : 'person';
    const prompt = { text: asTyped(message.content), by, at } as const;
    this.#current = { key, prompt, status: 'working', result: { message: null, tokens: null }, updatedAt: at };
    return this.#current;
  }

  #refuse({ uuid, timestamp: at, content, promptSubmitEnding, promptHookNotice }: Refusal): RecordedTurn[] {
    const error = hookRefusal(promptSubmitEnding.ending.reason);
    if (promptSubmitEnding.promptKept) return this.#end('failed', at).map((turn) => ({ ...turn, error }));
    this.lastRefusal = uuid;
    const text = promptHookNotice?.promptAt === undefined ? null : content.slice(promptHookNotice.promptAt);
    const result = { message: null, tokens: null };
    return [{ key: uuid, prompt: { text, by: 'person', at }, status: 'failed', result, error, updatedAt: at }];
  }

  #release(status: RecordedTurn['status'], updatedAt: number, message: string | null): RecordedTurn[] {
    return this.#held.splice(0).map((turn) => ({
      ...turn,
      status,
      updatedAt,
      result: { ...turn.result, message: message ?? turn.result.message },
    }));
  }

  #end(status: RecordedTurn['status'], updatedAt: number): RecordedTurn[] {
    const turn = this.#current;
    this.#current = null;
    return turn ? [{ ...turn, status, updatedAt }] : [];
  }
}
