import * as z from 'zod';
import { PlanStep, type Entry, type ToolCall } from '../../../shared/features/transcripts/model';
import { parseJson } from '../../foundation/files/files';
import { inPlainWords } from '../api-failure';
import { toFileChange } from './request-detail';
import { RateLimits } from './rollout-line';

const text = z.string().catch('');
const Parts = z.array(z.object({ text: z.string().optional(), image_url: z.string().optional().catch(undefined) }));
type Parts = z.infer<typeof Parts>;

const Line = z.object({
  timestamp: text.transform((time) => Date.parse(time) || 0),
  type: z.string().optional(),
  payload: z.looseObject({ type: z.string().optional().catch(undefined) }).catch({}),
});
const Change = z.object({ type: z.string(), content: text, unified_diff: text, move_path: z.string().nullish() });
const Item = z.object({
  type: z.string(),
  id: z.string(),
  status: text,
  content: Parts.catch([]),
  text,
  summary_text: z.array(z.string()).catch([]),
  command: z.array(z.string()).catch([]),
  aggregated_output: text,
  changes: z.record(z.string(), Change).catch({}),
  query: text,
  exit_code: z.number().catch(0),
  server: text,
  tool: text,
  arguments: z.unknown().optional(),
  error: z.object({ message: text }).catch({ message: '' }),
  agent_thread_id: z.string().optional().catch(undefined),
  receiver_thread_ids: z.array(z.string()).catch([]),
});
const Call = z.object({ call_id: z.string(), name: z.string(), namespace: text, arguments: text, input: text });
const Arguments = z.object({
  cmd: z.string().optional(),
  message: z.string().optional().catch(undefined),
  command: z.union([z.string(), z.array(z.string())]).optional(),
  plan: z.array(z.object({ step: z.string(), status: PlanStep.shape.status })).optional(),
});
const Output = z.object({ call_id: z.string(), output: z.union([z.string(), Parts]).catch('') });
const Message = z.object({ role: z.string(), content: Parts.catch([]) });
const End = z.object({ error: z.object({ message: z.string() }).nullish() });
const TokenCount = z.object({
  info: z
    .object({ last_token_usage: z.object({ total_tokens: z.number() }), model_context_window: z.number().nullish() })
    .nullish()
    .catch(null),
  rate_limits: RateLimits,
});

const textOf = (parts: Parts): string => parts.flatMap((part) => part.text ?? []).join('\n');

const imagesIn = (parts: Parts): Entry[] =>
  parts.flatMap(({ image_url: url = '' }): Entry | [] => {
    const [start, mediaType] = /^data:([\w/+-]+);base64,/.exec(url) ?? [];
    return start && mediaType ? { type: 'image', mediaType, data: url.slice(start.length) } : [];
  });

/** Codex runs each command through a shell. */
const commandOf = (argv: string[]): string =>
  argv.length === 3 && /^-l?c$/.test(argv[1] ?? '') ? (argv[2] ?? '') : argv.join(' ');

/** The exit codes of a command that a signal ended. */
const KILLED = [-1, 129, 137, 143];

/** From the lines that Codex puts before a call's own output. */
function unfinishedIn(output: string): 'cut-off' | 'running' | undefined {
  if (/^(Wall time: .*\n)?aborted by user.*$/.test(output)) return 'cut-off';
  return /^(Chunk ID: .*\n)?Wall time: .*\nProcess running with session ID/.test(output) ? 'running' : undefined;
}

function fromItem(item: z.infer<typeof Item>, at: number): Entry[] {
  const { id, status } = item;
  const call = (fields: Omit<ToolCall, 'id'>): Entry[] => {
    const state = status === 'failed' || status === 'declined' ? 'failed' : 'completed';
    return [
      { type: 'tool', call: { id, status: state, permission: status === 'declined' ? 'deny' : undefined, ...fields } },
    ];
  };
  switch (item.type) {
    case 'UserMessage':
      return [{ type: 'prompt', turnId: id, text: textOf(item.content), at }];
    case 'AgentMessage':
    case 'Plan':
      return [{ type: 'message', text: item.text || textOf(item.content), messageId: id }];
    case 'Reasoning':
      return item.summary_text.length > 0
        ? [{ type: 'thought', text: item.summary_text.join('\n\n'), messageId: id }]
        : [];
    case 'CommandExecution':
      return call({
        kind: 'execute',
        title: commandOf(item.command),
        output: item.aggregated_output,
        cutOff: KILLED.includes(item.exit_code) || undefined,
      });
    // One that a script made has no other record.
    case 'McpToolCall':
      return call({
        kind: 'other',
        title: `${item.server}: ${item.tool} ${JSON.stringify(item.arguments ?? {})}`,
        cutOff: /Transport closed|timed out/.test(item.error.message) || undefined,
      });
    case 'FileChange': {
      const files = Object.entries(item.changes).map(([path, kind]) =>
        toFileChange({ path, kind, diff: kind.unified_diff || kind.content }),
      );
      return call({ kind: 'edit', title: files.map(({ path }) => path).join(', '), files });
    }
    case 'WebSearch':
      return call({ kind: 'search', title: item.query });
  }
  const subagent = item.agent_thread_id ?? item.receiver_thread_ids[0];
  if (subagent) return [{ type: 'tool', call: { id, kind: 'subagent', subagent } }];
  // The call and its output have records of their own.
  return status === 'failed' || status === 'declined' ? call({}) : [];
}

function fromCall({ call_id: id, name, namespace, arguments: json, input }: z.infer<typeof Call>): Entry[] {
  const { cmd, command = cmd, plan, message } = parseJson(json, Arguments) ?? {};
  const call = (kind: string, title: string): Entry => ({
    type: 'tool',
    call: { id, kind, title, status: 'in_progress' },
  });
  if (namespace.startsWith('mcp__')) return [call('other', `${namespace.slice('mcp__'.length)}: ${name} ${json}`)];
  if (plan)
    return [
      call('other', 'Update the to-do list'),
      { type: 'plan', steps: plan.map(({ step, status }) => ({ text: step, status })) },
    ];
  if (name === 'spawn_agent' && message) return [call('subagent', message)];
  if (command === undefined) return [call('other', `${name} ${json || input}`)];
  return [call('execute', typeof command === 'string' ? command : commandOf(command))];
}

export function decodeRollout(record: unknown): Entry[] {
  const { timestamp: at, type, payload } = Line.parse(record);
  const field = (name: string): string => z.string().parse(payload[name]);
  switch (payload.type ?? type ?? '') {
    case 'item_completed':
      return fromItem(Item.parse(payload.item), at);
    case 'function_call':
    case 'custom_tool_call':
      return fromCall(Call.parse(payload));
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const { call_id: id, output } = Output.parse(payload);
      const parts = typeof output === 'string' ? [{ text: output }] : output;
      // No item records a call that a hook refused.
      if (/^(Command|Tool call) blocked by PreToolUse hook/.test(textOf(parts)))
        return [{ type: 'tool', call: { id, status: 'failed', permission: 'deny', output: textOf(parts) } }];
      return [
        { type: 'tool-output', id, output: textOf(parts), unfinished: unfinishedIn(textOf(parts)) },
        ...imagesIn(parts),
      ];
    }
    case 'message': {
      const { role, content } = Message.parse(payload);
      return role === 'user' ? imagesIn(content) : [];
    }
    // Earlier versions have these three events in place of items.
    case 'user_message':
      return [{ type: 'prompt', turnId: String(at), text: field('message'), at }];
    case 'agent_message':
      return [{ type: 'message', text: field('message'), messageId: String(at) }];
    case 'agent_reasoning':
      return [{ type: 'thought', text: field('text'), messageId: String(at) }];
    case 'compacted':
      return [{ type: 'break', kind: 'compacted', summary: text.parse(payload.message) }];
    case 'turn_aborted':
      return [{ type: 'end', status: 'interrupted', tokens: null, at }];
    case 'task_complete': {
      const error = End.parse(payload).error?.message;
      return [
        { type: 'end', status: error ? 'failed' : 'completed', error: error && inPlainWords(error), tokens: null, at },
      ];
    }
    case 'turn_context':
      return [{ type: 'usage', model: text.parse(payload.model) || undefined }];
    case 'token_count': {
      const { info, rate_limits: limits } = TokenCount.parse(payload);
      const size = info?.model_context_window ?? undefined;
      return [
        {
          type: 'usage',
          used: info?.last_token_usage.total_tokens,
          size,
          limits: limits.length > 0 ? limits : undefined,
        },
      ];
    }
    default:
      return [];
  }
}
