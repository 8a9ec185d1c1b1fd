import * as z from 'zod';
import type { Decision } from '../../../shared/model/approval';
import { parseJson } from '../../system/files';
import { noteToolError, type TurnReader } from '../turn-log';
import type { RecordedTurn } from '../watcher';
import { modeName } from './modes';

const REMEMBERED_CALLS = 200;

const Line = z.object({
  timestamp: z.iso.datetime().transform((text) => Date.parse(text)),
  type: z.string(),
  payload: z.object({
    type: z.string().optional(),
    turn_id: z.string().optional(),
    item: z
      .object({
        type: z.string(),
        id: z.string(),
        status: z.string().nullish(),
        text: z.string().optional().catch(undefined),
        aggregated_output: z.string().optional().catch(undefined),
        client_id: z.string().nullish(),
        content: z.array(z.looseObject({ text: z.string().optional() })).catch([]),
      })
      .optional(),
    usage: z
      .object({ input_tokens: z.number(), cached_input_tokens: z.number(), output_tokens: z.number() })
      .optional(),
    last_agent_message: z.string().nullish(),
    error: z.object({ message: z.string() }).nullish(),
    approval_policy: z.unknown().optional(),
    sandbox_policy: z.object({ type: z.string() }).optional(),
  }),
});

/** What an item's final status says was decided about it. */
export const decisionIn = (status: string): Decision => (status === 'declined' ? 'deny' : 'allow');

export interface ProposedPlan {
  id: string;
  text: string;
  at: number;
  /** What the next message made of it. */
  decision: Decision | null;
}

/** Reads turns, the mode in force and the fate of calls from a thread's rollout file. */
export class RolloutReader implements TurnReader {
  mode: string | undefined;
  plan: ProposedPlan | null = null;
  readonly decisions = new Map<string, Decision>();
  #current: RecordedTurn | null = null;

  get isBusy(): boolean {
    return this.#current !== null;
  }

  get openTurn(): string | undefined {
    return this.#current?.key;
  }

  add(line: string): RecordedTurn[] {
    const record = /"type":"(event_msg|turn_context|token_usage_record)"/.test(line) ? parseJson(line, Line) : null;
    if (!record) return [];
    const { timestamp: at, payload } = record;
    const { item, usage, turn_id: key } = payload;
    if (payload.sandbox_policy) this.mode = modeName(payload.approval_policy, payload.sandbox_policy.type);
    if (item?.status) {
      this.decisions.set(item.id, decisionIn(item.status));
      for (const old of [...this.decisions.keys()].slice(0, -REMEMBERED_CALLS)) this.decisions.delete(old);
    }
    if (payload.type === 'task_started' && key) {
      // A process that died in mid-turn recorded no end.
      const abandoned = this.#current?.prompt ? [{ ...this.#current, status: 'interrupted' as const }] : [];
      this.#current = { key, status: 'working', result: { message: null, tokens: null }, updatedAt: at };
      return abandoned;
    }

    const turn = this.#current;
    if (!turn || key !== turn.key) return [];
    turn.updatedAt = at;
    const text = item?.content.map((part) => part.text ?? '').join('\n') ?? '';
    // A later message steers the same turn.
    if (item?.type === 'UserMessage') turn.prompt ??= { text, by: 'person', at, clientId: item.client_id ?? undefined };
    if (item?.type === 'UserMessage' && this.plan)
      this.plan.decision ??= text === 'Implement the plan.' ? 'allow' : 'deny';
    if (item?.type === 'Plan') this.plan = { id: item.id, text: item.text ?? '', at, decision: null };
    if (item?.type === 'AgentMessage') turn.result.message = text;
    if (item?.status === 'failed') noteToolError(turn, `${item.type} failed. ${item.aggregated_output ?? ''}`);
    if (usage) {
      const { input = 0, cached = 0, output = 0 } = turn.result.tokens ?? {};
      turn.result.tokens = {
        input: input + usage.input_tokens,
        cached: cached + usage.cached_input_tokens,
        output: output + usage.output_tokens,
      };
    }
    if (payload.type === 'task_complete' || payload.type === 'turn_aborted') {
      turn.status = payload.type === 'turn_aborted' ? 'interrupted' : payload.error ? 'failed' : 'completed';
      turn.result.message = payload.last_agent_message ?? turn.result.message;
      turn.error = payload.error?.message;
      turn.prompt ??= { text: '', by: 'agent', at };
      this.#current = null;
    }
    return turn.prompt ? [turn] : [];
  }
}
