// The records of Claude Code's transcripts that turns are read from.
import * as z from 'zod';
import { Timestamp } from './tool-calls';

export const INTERRUPTION = '[Request interrupted by user';

export const Content = z
  .union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))])
  .transform((content) =>
    typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n'),
  );
const Count = z
  .number()
  .nullish()
  .transform((count) => count ?? 0);

export const Usage = z
  .object({
    input_tokens: Count,
    output_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
  })
  .transform((usage) => ({
    input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
    cached: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  }));

/** A hook of the user's has refused a prompt. The notice ends with that prompt, unless the hook withholds it. */
const Refusal = z.object({
  type: z.literal('system'),
  subtype: z.literal('informational'),
  uuid: z.string(),
  timestamp: Timestamp,
  content: z.string(),
  promptSubmitEnding: z.object({ ending: z.object({ reason: z.string().optional() }), promptKept: z.boolean() }),
  promptHookNotice: z.object({ promptAt: z.number().optional() }).optional(),
});
export type Refusal = z.infer<typeof Refusal>;

export const UserRecord = z.object({
  type: z.literal('user'),
  uuid: z.string(),
  timestamp: Timestamp,
  cwd: z.string().optional(),
  promptId: z.string().optional(),
  origin: z.object({ kind: z.string() }).optional(),
  message: z.object({ content: Content }),
});

export type UserRecord = z.infer<typeof UserRecord>;

export const TurnRecord = z.discriminatedUnion('type', [
  UserRecord,
  z.object({
    type: z.literal('assistant'),
    timestamp: Timestamp,
    isApiErrorMessage: z.boolean().optional(),
    error: z.string().optional().catch(undefined),
    quotaLimits: z.object({ resetsAt: z.number() }).optional().catch(undefined),
    message: z.object({
      id: z.string(),
      content: Content,
      usage: Usage.optional(),
    }),
  }),
  z.discriminatedUnion('subtype', [
    z.object({
      type: z.literal('system'),
      subtype: z.literal('turn_duration'),
      timestamp: Timestamp,
      pendingBackgroundAgentCount: Count,
    }),
    Refusal,
  ]),
]);
/** A prompt as the person typed it. A slash command or a shell command is recorded in tags. */
export function asTyped(content: string): string {
  const inside = (tag: string): string | undefined => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(content)?.[1];
  if (content.startsWith('<bash-input>')) return `!${inside('bash-input') ?? ''}`;
  const command = /^<command-(message|name)>/.test(content) ? inside('command-name') : undefined;
  return command ? `${command} ${inside('command-args') ?? ''}`.trimEnd() : content;
}

export const ToolResults = z.object({
  message: z.object({ content: z.array(z.object({ is_error: z.boolean().nullish(), content: Content.catch('') })) }),
});
export const MENTIONS_A_TURN = /"type":"(user|assistant)"|"turn_duration"|"promptSubmitEnding"/;
