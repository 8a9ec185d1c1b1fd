import { agentContract } from './agents/feature';
import { approvalContract } from './approvals/feature';
import { backgroundContract } from './background/feature';
import { changeContract } from './changes/feature';
import { checkpointContract } from './checkpoints/feature';
import { comparisonContract } from './comparisons/feature';
import { conversationContract } from './conversations/feature';
import { deviceContract } from './devices/feature';
import { draftContract } from './drafts/feature';
import { forkContract } from './forks/feature';
import { guideContract } from './guide/feature';
import { hostContract } from './hosts/feature';
import { inboxContract } from './inbox/feature';
import { integrationContract } from './integrations/feature';
import { memberContract } from './members/feature';
import { outsideContract } from './outside/feature';
import { preferenceContract } from './preferences/feature';
import { pullRequestContract } from './pull-requests/feature';
import { relayContract } from './relay/feature';
import { searchContract } from './search/feature';
import { sessionContract } from './sessions/feature';
import { taskContract } from './tasks/feature';
import { terminalContract } from './terminals/feature';
import { transcriptContract } from './transcripts/feature';
import { turnContract } from './turns/feature';
import { usageContract } from './usage/feature';
import { workspaceContract } from './workspaces/feature';
import { landingContract } from './landing/feature';
import { serverContract } from './servers/feature';
import { worktreeContract } from './worktrees/feature';

/** Every feature’s contract, in the order of the CLI’s help. */
export const CONTRACTS = [
  preferenceContract,
  guideContract,
  workspaceContract,
  sessionContract,
  conversationContract,
  transcriptContract,
  forkContract,
  outsideContract,
  turnContract,
  inboxContract,
  draftContract,
  changeContract,
  checkpointContract,
  worktreeContract,
  landingContract,
  serverContract,
  pullRequestContract,
  comparisonContract,
  taskContract,
  memberContract,
  backgroundContract,
  integrationContract,
  deviceContract,
  approvalContract,
  usageContract,
  searchContract,
  agentContract,
  terminalContract,
  hostContract,
  relayContract,
] as const;
