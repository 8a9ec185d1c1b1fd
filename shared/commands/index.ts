import type * as z from 'zod';
import { agentCommands } from './agents';
import { approvalCommands } from './approvals';
import { cockpitCommands } from './cockpit';
import { conversationCommands } from './conversations';
import { deviceCommands } from './devices';
import { draftCommands } from './drafts';
import { guideCommands } from './guide';
import { historyCommands } from './history';
import { hostCommands, linkCommands } from './hosts';
import { integrationCommands } from './integrations';
import { jobCommands } from './jobs';
import { operationCommands } from './operations';
import { outsideCommands } from './outside';
import { bundleCommands, guestCommands, keeperCommands } from './relay';
import { ruleCommands } from './rules';
import { runCommands, scheduleCommands } from './runs';
import { searchCommands } from './search';
import { sessionCommands } from './sessions';
import { shortcutCommands } from './shortcuts';
import { taskCommands } from './tasks';
import { terminalCommands } from './terminals';
import { transcriptCommands } from './transcripts';
import { turnCommands } from './turns';
import { usageCommands } from './usage';
import { workspaceCommands } from './workspaces';
import { worktreeCommands } from './worktrees';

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
