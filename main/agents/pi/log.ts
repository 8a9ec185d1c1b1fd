import * as z from 'zod';
import type { Entry } from '../../../shared/features/transcripts/model';
import { inPlainWords } from '../api-failure';
import { fileChange } from '../file-change';

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  thinking: z.string().optional(),
  id: z.string().default(''),
  name: z.string().default(''),
  arguments: z.record(z.string(), z.unknown()).default({}),
});
type Block = z.infer<typeof Block>;

export const Message = z.object({
  role: z.string(),
  content: z.union([z.array(Block), z.string().transform((text) => [Block.parse({ type: 'text', text })])]).default([]),
  timestamp: z.number().default(0),
  model: z.string().optional(),
  usage: z.object({ totalTokens: z.number() }).optional().catch(undefined),
  stopReason: z.string().optional(),
  errorMessage: z.string().optional(),
  toolCallId: z.string().default(''),
  isError: z.boolean().optional(),
});
export type Message = z.infer<typeof Message>;

const Line = z.object({
  type: z.string(),
  id: z.string().default(''),
  parentId: z.string().nullish(),
  summary: z.string().optional(),
  message: Message.optional(),
});
const Target = z.object({ command: z.string(), pattern: z.string(), path: z.string(), content: z.string() }).partial();
const Edits = z.array(z.object({ oldText: z.string(), newText: z.string() })).catch([]);

const KINDS: Record<string, string> = {
  bash: 'execute',
  powershell: 'execute',
  read: 'read',
  write: 'edit',
  edit: 'edit',
  grep: 'search',
  find: 'search',
};

export const textOf = ({ content }: Message): string => content.map(({ text }) => text ?? '').join('');

function fromBlock({ type, text, thinking, id, name, arguments: input }: Block, messageId: string): Entry[] {
  if (text) return [{ type: 'message', text, messageId }];
  if (thinking) return [{ type: 'thought', text: thinking, messageId }];
  if (type !== 'toolCall') return [];
  const { command, pattern, path = '', content } = Target.safeParse(input).data ?? {};
  const files =
    name === 'write' && content !== undefined
      ? [fileChange(path, null, content)]
      : Edits.parse(input.edits).map(({ oldText, newText }) => fileChange(path, oldText, newText));
  const title = command ?? `${name} ${pattern ?? path}`.trim();
  return [{ type: 'tool', call: { id, title, kind: KINDS[name], status: 'in_progress', files } }];
}

function endOf({ stopReason, errorMessage = '', timestamp: at }: Message): Entry[] {
  if (stopReason === 'toolUse') return [];
  if (stopReason === 'error')
    return [{ type: 'end', status: 'failed', error: inPlainWords(errorMessage), tokens: null, at }];
  return [{ type: 'end', status: stopReason === 'aborted' ? 'interrupted' : 'completed', tokens: null, at }];
}

export function decodePiLog(record: unknown): Entry[] {
  const { type, id, parentId, summary, message } = Line.parse(record);
  if (type === 'compaction') return [{ type: 'break', kind: 'compacted', summary }];
  if (message?.role === 'user')
    return [
      { type: 'prompt', turnId: id, text: textOf(message), at: message.timestamp, follows: parentId ?? undefined },
    ];
  if (message?.role === 'toolResult') {
    const status = message.isError ? 'failed' : 'completed';
    return [{ type: 'tool', call: { id: message.toolCallId, status, output: textOf(message) } }];
  }
  if (message?.role !== 'assistant') return [];
  return [
    ...message.content.flatMap((block, index) => fromBlock(block, `${id} ${index}`)),
    { type: 'usage', model: message.model, used: message.usage?.totalTokens || undefined },
    ...endOf(message),
  ];
}
