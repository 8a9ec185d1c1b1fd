import * as z from 'zod';

/** What an agent writes to `wheelhouse hook`: Claude Code's hook format, of which we read these fields. */
export const HookPayload = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string().optional(),
  transcript_path: z.string().optional(),
  permission_mode: z.string().optional(),
  context_window: z.object({ context_window_size: z.number() }).optional().catch(undefined),
  prompt: z.string().optional(),
  last_assistant_message: z.string().optional(),
  interrupted: z.boolean().optional(),
  session_crons: z.array(z.unknown()).optional(),
  tool_name: z.string().optional(),
  tool_input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
  permission_suggestions: z.array(z.unknown()).optional(),
  agent_id: z.string().optional(),
  agent_type: z.string().optional(),
  behavior: z.enum(['allow', 'deny']).optional(),
  answered_by: z.enum(['hook', 'terminal']).optional(),
});
export type HookPayload = z.infer<typeof HookPayload>;

/** One run of `wheelhouse hook`, which sends the same call again when it reconnects. */
export const HookCall = z.strictObject({
  id: z.uuid(),
  startedAt: z.number(),
  pid: z.int(),
  parentPid: z.int(),
  payload: HookPayload,
});
export type HookCall = z.infer<typeof HookCall>;
