import * as z from 'zod';
import { RULE_CHECK_EVENT, type HookCall } from '../../../shared/features/agents/hook';
import type { Grant } from '../../../shared/features/approvals/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { platform } from '../../platform/platform';
import { incarnationOf } from '../../platform/processes';
import { orElse } from '../../platform/unsupported';
import type { AgentAdapter } from '../adapter';
import { RULE_CHECK_FLAG } from '../mcp-server';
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

/** The model can run `wheelhouse hook` in its shell, and a rule check names the call whose record then confirms it. */
async function isModServer(pid: number): Promise<boolean> {
  const args = orElse(await platform.processes.argumentsOf(pid), []);
  return args.at(-1) === RULE_CHECK_FLAG && args.some((word) => word.endsWith('mcp.mjs'));
}

/** Null when the hook is not a request that a card or a rule can answer. */
export async function requestFromHook(hook: HookCall, adapter: AgentAdapter): Promise<AgentRequest | null> {
  const { payload } = hook;
  const isRuleCheck = payload.hook_event_name === RULE_CHECK_EVENT;
  if (payload.hook_event_name !== 'PermissionRequest' && !isRuleCheck) return null;
  if (!payload.tool_name || !payload.tool_input) {
    throw new CockpitError('INVALID_INPUT', 'A PermissionRequest needs tool_name and tool_input.');
  }
  const [asker, mayAsk] = await Promise.all([incarnationOf(hook.pid), !isRuleCheck || isModServer(hook.pid)]);
  if (!asker || !mayAsk) return null;
  return {
    id: hook.id,
    channel: isRuleCheck ? 'mod' : 'hook',
    askedAt: hook.startedAt,
    asker,
    tool: payload.tool_name,
    input: payload.tool_input,
    cwd: payload.cwd ?? null,
    subagent: payload.agent_id ? { id: payload.agent_id, type: payload.agent_type ?? 'subagent' } : null,
    callId: payload.tool_use_id ?? null,
    transcript: payload.transcript_path ?? null,
    takes: adapter.hookTakes ?? [],
    grants: grantsIn(payload.permission_suggestions ?? [], adapter),
  };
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
