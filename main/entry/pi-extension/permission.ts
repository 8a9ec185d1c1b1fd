import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { revealInvisible } from '../../../shared/lib/text';
import { currentText } from '../../agents/file-change';
import type { HookDecision, Hooks } from '../../agents/hooks/client';
import { MCP_SERVER_NAME } from '../../agents/mcp-server';
import { JOB_SHELL } from '../../agents/job/adapter';
import { shellQuote } from '../../platform/run';
import type { Context, Refusal, ToolCall } from './api';

const ONLY_READ = ['read', 'grep', 'find', 'ls'];
const HOOK_NAMES: Record<string, string> = { bash: 'Bash', powershell: 'PowerShell' };
/** A command that the model gives more seconds than this is a job. */
const SLOW_SECONDS = 120;
const SHOWN_CHARACTERS = 2_000;

const Slow = z.object({ command: z.string(), timeout: z.number().gt(SLOW_SECONDS) });
const Edits = z.array(z.object({ oldText: z.string(), newText: z.string() })).min(1);

interface HookTool {
  tool_name: string;
  tool_input: Record<string, unknown>;
}

/** Pi matches each of its edits against the file as it was, so together they replace one stretch of it. */
async function asOneEdit(path: string, edits: z.infer<typeof Edits>): Promise<HookTool | null> {
  const text = (await currentText(path)) ?? '';
  const placed = edits.map((edit) => ({ ...edit, at: text.indexOf(edit.oldText) })).sort((a, b) => a.at - b.at);
  const start = placed[0]?.at ?? -1;
  let [end, replacement] = [start, ''];
  for (const { at, oldText, newText } of placed) {
    if (at < Math.max(end, 0)) return null;
    [end, replacement] = [at + oldText.length, replacement + text.slice(end, at) + newText];
  }
  const input = { file_path: path, old_string: text.slice(start, end), new_string: replacement };
  return { tool_name: 'Edit', tool_input: input };
}

async function inHookTerms({ toolName, input }: ToolCall, cwd: string): Promise<HookTool> {
  const asGiven = { tool_name: HOOK_NAMES[toolName] ?? toolName, tool_input: input };
  if ((toolName !== 'write' && toolName !== 'edit') || typeof input.path !== 'string') return asGiven;
  const given = input.path.startsWith('file://') ? fileURLToPath(input.path) : input.path;
  // Written back, so that Pi cannot take the path for another than the card shows.
  const path = (input.path = resolve(
    cwd,
    given.replace(/^~(?=$|\/)/, () => homedir()),
  ));
  if (toolName === 'write') return { tool_name: 'Write', tool_input: { file_path: path, content: input.content } };
  const edits = Edits.safeParse(input.edits).data;
  return (edits && (await asOneEdit(path, edits))) ?? asGiven;
}

/** Asks in the cockpit and in the terminal at once. The first answer wins. */
async function ask(call: ToolCall, context: Context, hooks: Hooks): Promise<HookDecision> {
  const request = { ...(await inHookTerms(call, context.cwd)), tool_use_id: call.toolCallId };
  const { command } = call.input;
  const subject = call.toolName in HOOK_NAMES && typeof command === 'string' ? command : JSON.stringify(call.input);
  const cut = subject.length > SHOWN_CHARACTERS ? '… (the inbox shows the rest)' : '';
  const title = revealInvisible(`Allow ${call.toolName}?\n${subject.slice(0, SHOWN_CHARACTERS)}${cut}`);
  const answered = new AbortController();
  const signal = AbortSignal.any([answered.signal, context.signal ?? []].flat());
  const [decision, by] = await new Promise<[HookDecision, 'hook' | 'terminal']>((settle, fail) => {
    hooks
      .ask({ hook_event_name: 'PermissionRequest', ...request }, signal)
      .then((answer) => answer && settle([answer, 'hook']), fail);
    // Deny comes first, so that an Enter meant for the editor allows nothing.
    context.ui
      .select(title, ['Deny', 'Allow'], { signal })
      .then((choice) => settle([{ behavior: choice === 'Allow' ? 'allow' : 'deny' }, 'terminal']), fail);
  }).finally(() => answered.abort());
  hooks.report({ hook_event_name: 'PermissionResult', ...request, behavior: decision.behavior, answered_by: by });
  return decision;
}

/** `job start` asks for itself. It runs in Pi's own shell, so that the user's extensions still see the command. */
function asJob({ command, timeout }: z.infer<typeof Slow>, launcher: string): string {
  const job = `${shellQuote(launcher)} job`;
  const id = `"$(printf '%s\\n' "$started" | awk '{ print $2; exit }')"`;
  return `started=$(${job} start -- ${shellQuote(command)}) && ${job} wait --timeout ${timeout} ${id}`;
}

/** Lets a call run only once it is allowed. Pi blocks it if this throws. */
export async function guard(call: ToolCall, context: Context, hooks: Hooks, launcher: string): Promise<Refusal | void> {
  const { toolName, input } = call;
  if (ONLY_READ.includes(toolName) || toolName.startsWith(`mcp__${MCP_SERVER_NAME}__`)) return;
  const slow = toolName === 'bash' && JOB_SHELL !== 'cmd' && Slow.safeParse(input).data;
  if (slow) return void Object.assign(input, { command: asJob(slow, launcher), timeout: undefined });

  const { behavior, message = 'The operator denied it.', updatedInput, interrupt } = await ask(call, context, hooks);
  if (interrupt) context.abort();
  if (behavior !== 'allow') return { block: true, reason: message };
  if (updatedInput) input.command = updatedInput.command;
}
