import * as z from 'zod';
import type { PlanLimit } from '../../../shared/features/sessions/model';
import { parseJson } from '../../foundation/files/files';

const Window = z
  .object({ used_percent: z.number(), window_minutes: z.number(), resets_at: z.number().nullish() })
  .transform(({ used_percent: usedPercent, window_minutes: minutes, resets_at: seconds }): PlanLimit => {
    return { minutes, usedPercent, resetsAt: seconds ? seconds * 1_000 : null };
  })
  .nullable()
  .catch(null);

export const RateLimits = z
  .object({ primary: Window, secondary: Window })
  .transform(({ primary, secondary }) => [primary ?? [], secondary ?? []].flat())
  .catch([]);

/** A permission profile, as the sandbox mode that it comes to. */
const Sandbox = z
  .object({ file_system: z.object({ entries: z.array(z.object({ access: z.string() })) }) })
  .transform(({ file_system: { entries } }): string =>
    entries.some(({ access }) => access === 'write') ? 'workspace-write' : 'read-only',
  )
  .catch('danger-full-access');

const RolloutLine = z.object({
  timestamp: z.iso.datetime().transform((text) => Date.parse(text)),
  type: z.string(),
  payload: z.object({
    type: z.string().optional(),
    thread_id: z.string().optional().catch(undefined),
    turn_id: z.string().optional(),
    /** For a subagent's turn, the turn of the top thread that led to it. */
    root_turn_id: z.string().nullish(),
    call_id: z.string().optional().catch(undefined),
    output: z.string().optional().catch(undefined),
    item: z
      .object({
        type: z.string(),
        id: z.string(),
        status: z.string().nullish(),
        text: z.string().optional().catch(undefined),
        aggregated_output: z.string().optional().catch(undefined),
        tool: z.string().optional().catch(undefined),
        kind: z.string().optional().catch(undefined),
        receiver_thread_ids: z.array(z.string()).catch([]),
        agent_thread_id: z.string().optional().catch(undefined),
        client_id: z.string().nullish(),
        content: z.array(z.looseObject({ text: z.string().optional() })).catch([]),
      })
      .optional(),
    usage: z
      .object({ input_tokens: z.number(), cached_input_tokens: z.number(), output_tokens: z.number() })
      .transform((usage) => ({
        input: usage.input_tokens,
        cached: usage.cached_input_tokens,
        output: usage.output_tokens,
      }))
      .optional(),
    last_agent_message: z.string().nullish(),
    error: z.object({ message: z.string(), codex_error_info: z.unknown().optional() }).nullish(),
    rate_limits: RateLimits,
    cwd: z.string().optional().catch(undefined),
    approval_policy: z.unknown().optional(),
    sandbox_policy: z.object({ type: z.string() }).optional(),
    /** Written when they are changed between turns, as with /permissions. */
    thread_settings: z
      .object({ approval_policy: z.unknown(), permission_profile: Sandbox.optional() })
      .optional()
      .catch(undefined),
  }),
});
export type RolloutLine = z.infer<typeof RolloutLine>;

const WORTH_PARSING = /"type":"(event_msg|turn_context|token_usage_record)"|"output":"write_stdin rejected/;

/** Null for the lines of a rollout file that say nothing about turns or decisions. */
export const parseRolloutLine = (line: string): RolloutLine | null =>
  WORTH_PARSING.test(line) ? parseJson(line, RolloutLine) : null;
