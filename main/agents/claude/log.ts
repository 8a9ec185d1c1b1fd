import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { Entry } from '../../../shared/features/transcripts/model';
import { inPlainWords } from '../api-failure';
import { unknownContent } from '../log';
import { callEntries, callResult, ResultDetails, toDoChangeIn } from './log-calls';
import { asTyped, Content, INTERRUPTION, Usage } from './records';
import { Timestamp } from './tool-calls';

const Blocks = z
  .union([z.string(), z.array(z.looseObject({ type: z.string() }))])
  .transform((content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content));
type Block = z.infer<typeof Blocks>[number];

const Kind = z.object({ type: z.string().optional(), subtype: z.string().optional().catch(undefined) });
const Stamp = z.object({ uuid: z.string().default(''), timestamp: Timestamp.catch(0) });
const User = Stamp.extend({
  parentUuid: z.string().nullish(),
  isMeta: z.boolean().nullish(),
  isCompactSummary: z.boolean().nullish(),
  origin: z.object({ kind: z.string() }).optional(),
  message: z.object({ content: Blocks }),
});
const Assistant = Stamp.extend({
  isApiErrorMessage: z.boolean().nullish(),
  requestedModel: z.string().optional(),
  message: z.object({ content: Blocks, model: z.string().optional(), usage: Usage.optional().catch(undefined) }),
});
const System = Stamp.extend({ content: z.string().default(''), level: z.string().optional() });
const Steering = Stamp.extend({ attachment: z.object({ type: z.literal('queued_command'), prompt: Content }) });
const Cost = z.object({ totalCostUSD: z.number() });
const Image = z.object({ source: z.object({ media_type: z.string(), data: z.string() }) });
const ToolUse = z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) });
const ToolResult = z.object({ tool_use_id: z.string(), is_error: z.boolean().nullish(), content: Blocks.default([]) });

const textOf = (blocks: Block[]): string => Content.parse(blocks);

const imagesIn = (blocks: Block[]): Entry[] =>
  blocks.flatMap((block): Entry | [] => {
    const source = block.type === 'image' ? Image.safeParse(block).data?.source : undefined;
    return source ? { type: 'image', mediaType: source.media_type, data: source.data } : [];
  });

/** What a slash command or a shell command printed, which is recorded in tags. */
function printed(content: string): Entry[] {
  const text = stripVTControlCharacters(content.replace(/<\/?(local-command|bash)-std(out|err)>/g, '')).trim();
  return text ? [{ type: 'notice', level: content.startsWith('<local-command-stderr>') ? 'error' : 'info', text }] : [];
}

function fromUser(record: unknown): Entry[] {
  const { uuid, timestamp: at, parentUuid, isMeta, isCompactSummary, origin, message } = User.parse(record);
  const results = message.content.filter(({ type }) => type === 'tool_result').map((block) => ToolResult.parse(block));
  if (results.length > 0)
    return results.flatMap(({ tool_use_id: id, is_error: failed, content }): Entry[] => [
      { type: 'tool', call: callResult(id, textOf(content), failed === true, ResultDetails.parse(record)) },
      ...imagesIn(content),
      ...toDoChangeIn(record),
    ]);
  const text = textOf(message.content);
  if (isCompactSummary) return [{ type: 'break', kind: 'compacted', summary: text }];
  if (isMeta) return [];
  if (text.startsWith(INTERRUPTION)) return [{ type: 'end', status: 'interrupted', tokens: null, at }];
  if (/^<(local-command|bash)-std/.test(text)) return printed(text);
  if (origin && origin.kind !== 'human')
    return [{ type: 'notice', level: 'info', text: /<summary>([^]*?)<\/summary>/.exec(text)?.[1] ?? text }];
  const prompt: Entry = { type: 'prompt', turnId: uuid, text: asTyped(text), at, follows: parentUuid ?? undefined };
  return [prompt, ...imagesIn(message.content)];
}

function fromBlock(block: Block, messageId: string): Entry[] {
  if (block.type === 'text' || block.type === 'thinking') {
    const text = z.string().parse(block[block.type]);
    return text.trim() ? [{ type: block.type === 'text' ? 'message' : 'thought', text, messageId }] : [];
  }
  if (block.type !== 'tool_use') return block.type === 'redacted_thinking' ? [] : [unknownContent(block.type)];
  const { id, name, input } = ToolUse.parse(block);
  return callEntries(id, name, input);
}

function fromAssistant(record: unknown): Entry[] {
  const { uuid, timestamp: at, isApiErrorMessage, requestedModel, message } = Assistant.parse(record);
  const { content, model, usage } = message;
  if (isApiErrorMessage)
    return [{ type: 'end', status: 'failed', error: inPlainWords(textOf(content)), tokens: null, at }];
  const entries = content.flatMap((block, index) => fromBlock(block, `${uuid} ${index}`));
  // Claude Code writes some messages itself.
  if (model === '<synthetic>') return entries;
  return [...entries, { type: 'usage', model: requestedModel ?? model, used: usage && usage.input + usage.output }];
}

function fromSystem(record: unknown, subtype: string | undefined): Entry[] {
  if (subtype !== 'turn_duration' && subtype !== 'local_command' && subtype !== 'informational') return [];
  const { uuid, timestamp: at, content, level } = System.parse(record);
  if (subtype === 'turn_duration') return [{ type: 'end', status: 'completed', tokens: null, at }];
  if (subtype === 'informational')
    return [{ type: 'notice', level: level === 'error' ? 'error' : 'info', text: content }];
  return content.startsWith('<command-')
    ? [{ type: 'prompt', turnId: uuid, text: asTyped(content), at }]
    : printed(content);
}

export function decodeTranscript(record: unknown): Entry[] {
  const { type, subtype } = Kind.parse(record);
  if (type === 'user') return fromUser(record);
  if (type === 'assistant') return fromAssistant(record);
  if (type === 'system') return fromSystem(record, subtype);
  if (type === 'cost-state') return [{ type: 'usage', cost: Cost.safeParse(record).data?.totalCostUSD }];
  // A message that was typed during a turn, and joined it.
  const steering = type === 'attachment' ? Steering.safeParse(record).data : undefined;
  return steering && !steering.attachment.prompt.startsWith('<task-notification>')
    ? [{ type: 'prompt', turnId: steering.uuid, text: steering.attachment.prompt, at: steering.timestamp }]
    : [];
}
