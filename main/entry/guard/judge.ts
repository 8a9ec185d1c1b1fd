import * as z from 'zod';
import { plural } from '../../../shared/lib/text';
import { isListed, TurnCount, type GuardSettings } from '../../agents/limits';
import { isReadOnlyRequest } from '../../core/approvals/read-only';

export const GuardedHook = z.object({
  hook_event_name: z.string(),
  cwd: z.string(),
  tool_name: z.string().default(''),
  tool_input: z.object({ command: z.string().optional() }).catch({}),
  agent_type: z.string().optional(),
});
type GuardedHook = z.infer<typeof GuardedHook>;

async function toolRefusal(settings: GuardSettings, hook: GuardedHook): Promise<string | null> {
  const { tools, alsoAllowed, readsByShell } = settings;
  const { tool_name: tool, cwd } = hook;
  if (tools === null || isListed([...tools, ...alsoAllowed], tool)) return null;
  const refusal = `This session is limited to these tools: ${tools.join(', ') || 'none'}.`;
  const { command } = hook.tool_input;
  if (!readsByShell || tool !== 'Bash' || command === undefined) return `${tool} is not allowed. ${refusal}`;
  return (await isReadOnlyRequest({ kind: 'command', command, description: null, options: {} }, cwd))
    ? null
    : `Only commands that are known just to read are allowed, such as cat, ls, rg and git diff. ${refusal}`;
}

/** A turn is counted when its calls are over, or when it made none. */
function turnRefusal({ maxTurns, turnCount }: GuardSettings, hook: GuardedHook): string | null {
  if (maxTurns === null) return null;
  if (turnCount === undefined) return 'Its turns cannot be counted.';
  const { hook_event_name: event } = hook;
  const turns = new TurnCount(turnCount);
  const isLastOfAgent = event === 'Stop' || event === 'SubagentStop';
  // Claude Code's own helpers, such as the one that compacts, are subagents with no type.
  if (event === 'PostToolBatch' || event === 'Stop' || (isLastOfAgent && hook.agent_type)) turns.add('turn');
  if (isLastOfAgent || turns.count('turn') < maxTurns || turns.count('lifted') > 0) return null;
  turns.add('reached');
  return `This run has used its ${plural(maxTurns, 'turn')}. To go on, take the run over in Wheelhouse.`;
}

/** Why the agent may not go on with this call, turn or prompt. Null leaves it to the agent's own permissions. */
export async function refusalOf(settings: GuardSettings, hook: GuardedHook): Promise<string | null> {
  return turnRefusal(settings, hook) ?? (hook.hook_event_name === 'PreToolUse' ? toolRefusal(settings, hook) : null);
}
