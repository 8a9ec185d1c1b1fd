import { CockpitError } from '../../../shared/errors';
import type { HookCall } from '../../../shared/model/hook';
import { incarnationOf } from '../../identity/processes';
import type { AgentRequest, Answer } from '../requests';
import { Questions } from './request-detail';

/** Null when the hook is not a request that a card can answer. */
export async function requestFromHook(hook: HookCall): Promise<AgentRequest | null> {
  const { payload } = hook;
  if (payload.hook_event_name !== 'PermissionRequest') return null;
  if (!payload.tool_name || !payload.tool_input) {
    throw new CockpitError('INVALID_INPUT', 'A PermissionRequest needs tool_name and tool_input.');
  }
  const asker = await incarnationOf(hook.pid);
  if (!asker) return null;
  return {
    id: hook.id,
    channel: 'hook',
    askedAt: hook.startedAt,
    asker,
    tool: payload.tool_name,
    input: payload.tool_input,
    cwd: payload.cwd ?? null,
    subagent: payload.agent_id ? { id: payload.agent_id, type: payload.agent_type ?? 'subagent' } : null,
    callId: payload.tool_use_id ?? null,
    transcript: payload.transcript_path ?? null,
  };
}

/** Claude Code ignores a plain allow for a plan or a question. */
function updatedInput({ tool, input }: AgentRequest, { answers }: Answer): object | undefined {
  const questions = Questions.safeParse(input).data?.questions;
  if (!answers || !questions) return tool === 'ExitPlanMode' ? input : undefined;
  return { ...input, answers: Object.fromEntries(questions.map(({ question }, index) => [question, answers[index]])) };
}

/** What the hook prints. */
export function hookReply(request: AgentRequest, answer: Answer): Record<string, unknown> {
  const decision =
    answer.decision === 'deny'
      ? { behavior: 'deny', message: answer.reason ?? 'The operator denied this request.' }
      : { behavior: 'allow', updatedInput: updatedInput(request, answer) };
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}
