import { sessionIdOf, type Caller } from '../../../../shared/contract/origin';
import type { RunSettings } from '../../../../shared/features/background/model';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { checkMessage } from '../../../agents/check-message';
import { limitsIn } from '../../../agents/limits';
import { adapterOf, nameOf, resolveMode, type AgentRegistry } from '../../../agents/registry';
import type { Rules } from '../../../core/approvals/rules/rules';
import type { Launcher } from '../../../core/sessions/launcher';
import type { SessionStore } from '../../../core/sessions/session-store';
import { requireCommit } from '../../../foundation/git/checkout';
import { Git } from '../../../foundation/git/git';
import type { Environment } from '../../../platform/run';
import { folderOf } from '../folder';

export interface SettingsContext {
  environment: Environment;
  agents: AgentRegistry;
  sessionStore: SessionStore;
  launcher: Launcher;
  rules: Rules;
}

/** Checks all that can be known before a run starts. */
export async function settingsFrom(
  context: SettingsContext,
  caller: Caller,
  input: ParsedInputOf<'run.submit'>,
): Promise<RunSettings> {
  const choice = await context.agents.choose(input.agent);
  const adapter = adapterOf(choice);
  const cwd = await folderOf(context.sessionStore, caller, input.cwd);
  const mode = input.mode || choice.profile?.mode || null;
  resolveMode(adapter, mode ?? undefined);
  if (input.worktree) await requireCommit(new Git(cwd, context.environment));
  const tools = input.tools ? [...new Set(input.tools.join().match(/[^, ]+/g))] : null;
  const maxTurns = input.maxTurns ?? null;
  const limits = limitsIn({ tools, maxTurns });
  const refusal = limits && (await context.launcher.refusalOfLimits(choice, cwd, limits));
  if (refusal) throw refusal;
  // What a run starts gets no more rules than it has.
  const ruleIds = context.rules.grantedTo(sessionIdOf(caller) ?? '');
  return {
    agent: nameOf(choice),
    cwd,
    mode,
    prompt: checkMessage(input.prompt, adapter),
    worktree: input.worktree,
    minutes: input.minutes ?? null,
    tools,
    maxTurns,
    ruleIds,
  };
}
