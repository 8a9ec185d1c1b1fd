import * as z from 'zod';
import { HookPayload } from '../../../shared/features/agents/hook';

export const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PermissionRequest',
  'PermissionResult',
  'Stop',
  'StopFailure',
] as const;

/** The tools whose cards need nothing but an allow or a denial. */
const TOOLS = ['Bash', 'PowerShell', 'Write', 'Edit', 'Read', 'WebFetch'] as const;

// The map travels in a variable, and Windows has 32,767 characters for one.
const MAX_LENGTH = 16_000;

const oneOf = <Name extends string>(names: readonly [Name, ...Name[]], what: string): z.ZodType<Name> =>
  z.enum(names, {
    error: ({ input }) => `${JSON.stringify(input ?? '')} is not ${what} of ours. Choose one of: ${names.join(', ')}`,
  });

/** A name alone is short for `{ "as": name }`. */
const orName = <Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry> =>
  z.preprocess((value) => (typeof value === 'string' ? { as: value } : value), entry);

const Path = z.string().min(1).max(200).optional();
const Reply = z.record(z.string(), z.unknown());

/** How an agent's own hooks become those of our protocol, and our decisions its replies. */
export const HookMap = z
  .strictObject({
    /** By the agent's name for each. `set` adds what its event says by its name alone. */
    events: z
      .record(
        z.string(),
        orName(
          z.strictObject({
            as: oneOf(HOOK_EVENTS, 'an event'),
            set: HookPayload.pick({ behavior: true, answered_by: true, interrupted: true }).strict().optional(),
          }),
        ),
      )
      .refine((events) => Object.keys(events).length > 0, 'must not be empty'),
    /** Where each of our fields is in its payload, if not under the same name. */
    fields: z
      .strictObject({
        hook_event_name: Path,
        session_id: Path,
        cwd: Path,
        permission_mode: Path,
        prompt: Path,
        last_assistant_message: Path,
        interrupted: Path,
        tool_name: Path,
        tool_input: Path,
        tool_use_id: Path,
        behavior: Path,
        answered_by: Path,
      })
      .default({}),
    /** By the agent's name for each. `fields` gives its name for each field of our tool's input. */
    tools: z
      .record(
        z.string(),
        orName(z.strictObject({ as: oneOf(TOOLS, 'a tool'), fields: z.record(z.string(), z.string()).optional() })),
      )
      .default({}),
    replies: z
      .strictObject({
        allow: Reply,
        deny: Reply,
        edit: Reply.optional(),
        stop: Reply.optional(),
        none: Reply.optional(),
      })
      .optional(),
  })
  .refine(({ events, replies }) => replies ?? !Object.values(events).some(({ as }) => as === 'PermissionRequest'), {
    path: ['replies'],
    message: 'is required when an event is mapped to PermissionRequest',
  })
  .refine(({ replies }) => !replies?.edit || JSON.stringify(replies.edit).includes('{command}'), {
    path: ['replies', 'edit'],
    message: 'must pass the edited command on with {command}',
  })
  .refine((map) => JSON.stringify(map).length <= MAX_LENGTH, `must have at most ${MAX_LENGTH} characters`);
export type HookMap = z.infer<typeof HookMap>;
