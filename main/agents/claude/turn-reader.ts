import * as z from 'zod';
import { parseJson } from '../../system/files';
import { noteToolError, type TurnReader } from '../turn-log';
import type { RecordedTurn } from '../watcher';
import { Timestamp } from './tool-calls';

const Content = z
  .union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))])
  .transform((content) =>
    typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n'),
  );
const Count = z
  .number()
  .nullish()
  .transform((count) => count ?? 0);

export const UserRecord = z.object({
  type: z.literal('user'),
  uuid: z.string(),
  timestamp: Timestamp,
  cwd: z.string().optional(),
  origin: z.object({ kind: z.string() }).optional(),
  message: z.object({ content: Content }),
});

const TurnRecord = z.discriminatedUnion('type', [
  UserRecord,
  z.object({
    type: z.literal('assistant'),
    timestamp: Timestamp,
    isApiErrorMessage: z.boolean().optional(),
    message: z.object({
      id: z.string(),
      content: Content,
      usage: z
        .object({
          input_tokens: Count,
          output_tokens: Count,
          cache_read_input_tokens: Count,
          cache_creation_input_tokens: Count,
        })
        .optional(),
    }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('turn_duration'),
    timestamp: Timestamp,
    pendingBackgroundAgentCount: Count,
  }),
]);
const ToolResults = z.object({
  message: z.object({ content: z.array(z.object({ is_error: z.boolean().nullish(), content: Content.catch('') })) }),
});
const MENTIONS_A_TURN = /"type":"(user|assistant)"|"turn_duration"/;

type Tokens = NonNullable<RecordedTurn['result']['tokens']>;

/** Reads turns from Claude Code's transcript. */
export class ClaudeTurnReader implements TurnReader {
  #current: RecordedTurn | null = null;
  /** Turns that have ended while subagents of theirs still work. They end with the turn that reports on those. */
  #held: RecordedTurn[] = [];
  /** A message has one record for each of its blocks, all with its usage. */
  readonly #usage = new Map<string, Tokens>();

  get isBusy(): boolean {
    return this.#current !== null || this.#held.length > 0;
  }

  add(line: string): RecordedTurn[] {
    const record = MENTIONS_A_TURN.test(line) ? parseJson(line, TurnRecord) : null;
    if (!record) return [];
    const { timestamp: at } = record;
    if (record.type === 'user' && record.origin) {
      const superseded = this.#end('interrupted', at);
      const prompt = {
        text: record.message.content,
        by: record.origin.kind === 'human' ? ('person' as const) : ('agent' as const),
        at,
      };
      this.#current = {
        key: record.uuid,
        prompt,
        status: 'working',
        result: { message: null, tokens: null },
        updatedAt: at,
      };
      this.#usage.clear();
      return [...superseded, this.#current];
    }
    const turn = this.#current;
    if (!turn) return [];
    turn.updatedAt = at;

    if (record.type === 'user') {
      const results = line.includes('"is_error":true') ? parseJson(line, ToolResults)?.message.content : [];
      for (const { is_error: failed, content } of results ?? []) if (failed) noteToolError(turn, content);
      return record.message.content.startsWith('[Request interrupted by user') ? this.#end('interrupted', at) : [turn];
    }
    if (record.type === 'assistant') {
      const { id, content, usage } = record.message;
      if (record.isApiErrorMessage) {
        turn.error = content;
        return this.#end('failed', at);
      }
      if (usage) {
        const cached = usage.cache_read_input_tokens;
        this.#usage.set(id, {
          input: usage.input_tokens + usage.cache_creation_input_tokens + cached,
          cached,
          output: usage.output_tokens,
        });
      }
      const sum = (field: keyof Tokens): number =>
        [...this.#usage.values()].reduce((total, each) => total + each[field], 0);
      turn.result = {
        ...turn.result,
        message: content || turn.result.message,
        tokens: { input: sum('input'), cached: sum('cached'), output: sum('output') },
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

  /** The agent says that it is idle, with no end on record: Esc before any output leaves none. */
  idleSince(at: number): RecordedTurn[] {
    const open = this.#current ? [this.#current, ...this.#held] : this.#held;
    return open.every(({ updatedAt }) => updatedAt < at)
      ? [...this.#release('interrupted', at, null), ...this.#end('interrupted', at)]
      : [];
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
