import * as z from 'zod';
import type { HookCall, HookPayload } from '../../../shared/features/agents/hook';
import type { Grant } from '../../../shared/features/approvals/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { incarnationOf } from '../../platform/processes';
import type { AgentAdapter } from '../adapter';
import type { AgentRequest, Answer } from '../requests';
import { Questions } from './request-detail';

const ModeChange = z.object({ type: z.literal('setMode'), mode: z.string(), destination: z.literal('session') });

/** Of an agent's suggestions, only a change of this session's mode is offered. The others would write its settings. */
function grantsIn(suggestions: unknown[], { modes }: AgentAdapter): Grant[] {
  return suggestions
    .flatMap((suggestion) => ModeChange.safeParse(suggestion).data?.mode ?? [])
    .filter((mode) => Object.hasOwn(modes, mode))
    .map((mode) => ({ id: mode, label: `Switch its mode to “${modes[mode]}”` }));
}

/** What an agent says of a call, in Claude Code's hook format. */
export type AskedCall = Omit<HookPayload, 'hook_event_name'>;

export function requestFor(
  call: AskedCall,
  origin: Pick<AgentRequest, 'id' | 'channel' | 'askedAt' | 'asker'>,
  adapter: AgentAdapter,
): AgentRequest {
  if (!call.tool_name || !call.tool_input)
    throw new CockpitError('INVALID_INPUT', 'A PermissionRequest needs tool_name and tool_input.');
  return {
    ...origin,
    tool: call.tool_name,
    input: call.tool_input,
    cwd: call.cwd ?? null,
    subagent: call.agent_id ? { id: call.agent_id, type: call.agent_type ?? 'subagent' } : null,
    callId: call.tool_use_id ?? null,
    transcript: call.transcript_path ?? null,
    takes: adapter.hookTakes ?? [],
    grants: grantsIn(call.permission_suggestions ?? [], adapter),
  };
}

/** Null when the hook is not a request that a card or a rule can answer. */
export async function requestFromHook(hook: HookCall, adapter: AgentAdapter): Promise<AgentRequest | null> {
  const { id, pid, startedAt: askedAt, payload } = hook;
  const asker = payload.hook_event_name === 'PermissionRequest' ? await incarnationOf(pid) : null;
  return asker && requestFor(payload, { id, channel: 'hook', askedAt, asker }, adapter);
}

function updatedInput({ tool, input }: AgentRequest, { answers, editedCommand }: Answer): object | undefined {
  // The agent's description was of its own command.
  if (editedCommand !== null) return { ...input, command: editedCommand, description: undefined };
  // Claude Code ignores a plain allow for a plan or a question.
  const questions = Questions.safeParse(input).data?.questions;
  if (!answers || !questions) return tool === 'ExitPlanMode' ? input : undefined;
  return { ...input, answers: Object.fromEntries(questions.map(({ question }, index) => [question, answers[index]])) };
}

/** What the hook prints. */
export function hookReply(request: AgentRequest, answer: Answer): Record<string, unknown> {
  const { reason, stop, grant: mode } = answer;
  const decision =
    answer.decision === 'deny'
      ? { behavior: 'deny', message: reason ?? 'The operator denied this request.', ...(stop && { interrupt: true }) }
      : {
          behavior: 'allow',
          updatedInput: updatedInput(request, answer),
          ...(mode !== null && { updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }] }),
        };
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}
