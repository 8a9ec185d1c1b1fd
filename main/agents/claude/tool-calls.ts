import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { happenedAfter, isFromBeforeSetBack } from '../../foundation/clock/set-back';
import { WITHDRAWN, type AgentRequest, type SentDecision, type Verdict } from '../requests';

export const Timestamp = z.iso.datetime().transform((text) => Date.parse(text));
const Block = z.looseObject({ type: z.string() });
const ToolUse = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
const ToolResult = z.object({ type: z.literal('tool_result'), tool_use_id: z.string() });

/** The transcript records that say a tool was called, or what was decided about the call. All others are skipped. */
export const CallRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant'), message: z.object({ content: z.array(Block) }) }),
  z.object({ type: z.literal('call-started'), timestamp: Timestamp, toolUseId: z.string() }),
  z.object({ type: z.literal('declined-call'), call: z.object({ id: z.string(), at: Timestamp }) }),
  z.object({
    type: z.literal('attachment'),
    timestamp: Timestamp,
    attachment: z.object({
      type: z.literal('hook_permission_decision'),
      decision: z.enum(['allow', 'deny']),
      toolUseID: z.string(),
    }),
  }),
  z.object({
    type: z.literal('user'),
    timestamp: Timestamp,
    message: z.object({ content: z.array(Block) }),
    toolDenialKind: z.string().optional(),
    toolCallEnded: z.string().optional().catch(undefined),
    permissionDecision: z.object({ decision: z.string(), source: z.string() }).optional(),
  }),
]);
export type CallRecord = z.infer<typeof CallRecord>;

/** Lets most lines be skipped without parsing them. */
export const MENTIONS_A_CALL = /"(tool_use|tool_result|call-started|declined-call|hook_permission_decision)"/;

export interface OpenCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
}

type Asked = Pick<AgentRequest, 'tool' | 'input' | 'askedAt' | 'callId'>;

interface ToolCall extends OpenCall {
  outcome?: { at: number; verdict: Verdict };
}

function verdictInResult(record: Extract<CallRecord, { type: 'user' }>): Verdict {
  const { toolDenialKind, toolCallEnded, permissionDecision } = record;
  // A resumed conversation closes the calls that were left open, with a kind of denial although nobody denied them.
  if (toolCallEnded === 'end_unknown') return WITHDRAWN;
  const denied = toolDenialKind !== undefined || permissionDecision?.decision === 'reject';
  // The kind of denial is no guide: a hook's denial that also stops the turn is recorded as the user's.
  const source = permissionDecision?.source ?? '';
  const via = source === 'hook' ? 'channel' : source.startsWith('user') ? 'terminal' : null;
  return { decision: denied ? 'deny' : 'allow', via };
}

/** The tool calls in a stretch of transcript, and how each was decided. */
export class ToolCalls {
  readonly #calls = new Map<string, ToolCall>();

  add(record: CallRecord): void {
    switch (record.type) {
      case 'assistant':
        for (const block of record.message.content) {
          const use = ToolUse.safeParse(block).data;
          if (use) this.#calls.set(use.id, use);
        }
        return;
      case 'call-started':
        return this.#settle(record.toolUseId, record.timestamp, { decision: 'allow', via: null });
      case 'declined-call':
        return this.#settle(record.call.id, record.call.at, { decision: 'deny', via: 'terminal' });
      case 'attachment': {
        const { toolUseID, decision } = record.attachment;
        return this.#settle(toolUseID, record.timestamp, { decision, via: 'channel' });
      }
      case 'user':
        for (const block of record.message.content) {
          const result = ToolResult.safeParse(block).data;
          if (result) this.#settle(result.tool_use_id, record.timestamp, verdictInResult(record));
        }
    }
  }

  open(): OpenCall[] {
    return [...this.#calls.values()].filter((call) => !call.outcome);
  }

  /** A hook does not name its call. It is the oldest that fits, since equal calls are asked about in turn. */
  verdictOn(request: Asked): Verdict | null {
    const call = request.callId === null ? this.#candidates(request)[0] : this.#calls.get(request.callId);
    return call?.outcome?.verdict ?? null;
  }

  /** Among equal calls asked about at once, only our own decision can be told apart, until all are settled. */
  verdictAmongTwins(request: Asked, sent: SentDecision | null): Verdict | null {
    const outcomes = this.#candidates(request).map(({ outcome }) => outcome);
    const ours = outcomes.find((each) => sent && each && each.at >= sent.at && each.verdict.decision === sent.decision);
    if (ours) return ours.verdict;
    return outcomes.length > 0 && outcomes.every(Boolean) ? { decision: null, via: null } : null;
  }

  /** The calls of that tool that were open when it asked, with the same input unless a hook of the user's rewrote it. */
  #candidates({ tool, input, askedAt }: Asked): ToolCall[] {
    const open = [...this.#calls.values()].filter(
      ({ name, outcome }) => name === tool && (!outcome || happenedAfter(askedAt, outcome.at)),
    );
    return open.length === 1 ? open : open.filter((call) => isDeepStrictEqual(call.input, input));
  }

  // The first record decides: a later error, or an interruption, does not turn an allowed call into a denied one.
  #settle(id: string, at: number, verdict: Verdict): void {
    const call = this.#calls.get(id);
    if (!call) return;
    call.outcome ??= { at: isFromBeforeSetBack(at) ? 0 : at, verdict: { ...verdict, callId: id } };
    if (call.outcome.verdict.decision === verdict.decision) call.outcome.verdict.via ??= verdict.via;
  }
}
