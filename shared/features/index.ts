import type * as z from 'zod';
import { agentCommands } from './agents/commands';
import { approvalCommands } from './approvals/commands';
import { historyCommands } from './approvals/history';
import { jobCommands } from './background/jobs';
import { operationCommands } from './background/operations';
import { runCommands, scheduleCommands } from './background/runs';
import { cockpitCommands } from './cockpit/commands';
import { conversationCommands } from './conversations/commands';
import { deviceCommands } from './devices/commands';
import { draftCommands } from './drafts/commands';
import { guideCommands } from './guide/commands';
import { hostCommands, linkCommands } from './hosts/commands';
import { integrationCommands } from './integrations/commands';
import { outsideCommands } from './outside/commands';
import { shortcutCommands } from './preferences/commands';
import { bundleCommands, guestCommands, keeperCommands } from './relay/commands';
import { ruleCommands } from './rules/commands';
import { searchCommands } from './search/commands';
import { sessionCommands } from './sessions/commands';
import { taskCommands } from './tasks/commands';
import { terminalCommands } from './terminals/commands';
import { transcriptCommands } from './transcripts/commands';
import { turnCommands } from './turns/commands';
import { usageCommands } from './usage/commands';
import { workspaceCommands } from './workspaces/commands';
import { worktreeCommands } from './worktrees/commands';

/** The contract: IPC, the sockets and the CLI all derive from it. */
export const commands = {
  ...cockpitCommands,
  ...shortcutCommands,
  ...guideCommands,
  ...workspaceCommands,
  ...sessionCommands,
  ...conversationCommands,
  ...transcriptCommands,
  ...outsideCommands,
  ...turnCommands,
  ...draftCommands,
  ...worktreeCommands,
  ...taskCommands,
  ...jobCommands,
  ...runCommands,
  ...scheduleCommands,
  ...operationCommands,
  ...integrationCommands,
  ...deviceCommands,
  ...approvalCommands,
  ...historyCommands,
  ...usageCommands,
  ...searchCommands,
  ...ruleCommands,
  ...agentCommands,
  ...terminalCommands,
  ...hostCommands,
  ...linkCommands,
  ...keeperCommands,
  ...guestCommands,
  ...bundleCommands,
};

export type CommandName = keyof typeof commands;
export type InputOf<Name extends CommandName> = z.input<(typeof commands)[Name]['input']>;
export type ParsedInputOf<Name extends CommandName> = z.output<(typeof commands)[Name]['input']>;
export type OutputOf<Name extends CommandName> = z.output<(typeof commands)[Name]['output']>;

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}
