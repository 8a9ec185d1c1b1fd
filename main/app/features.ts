import { agentFeature } from '../core/agents/feature';
import { approvalFeature } from '../core/approvals/feature';
import { conversationFeature } from '../core/conversations/feature';
import { draftFeature } from '../core/drafts/feature';
import type { Feature } from '../core/feature';
import { inboxFeature } from '../core/inbox/feature';
import { preferenceFeature } from '../core/preferences/feature';
import { searchFeature } from '../core/search/feature';
import { sessionFeature } from '../core/sessions/feature';
import { terminalFeature } from '../core/terminals/feature';
import { turnFeature } from '../core/turns/feature';
import { workspaceFeature } from '../core/workspaces/feature';
import { worktreeFeature } from '../core/worktrees/feature';
import { backgroundFeature } from '../features/background/feature';
import { changeFeature } from '../features/changes/feature';
import { checkpointFeature } from '../features/checkpoints/feature';
import { comparisonFeature } from '../features/comparisons/feature';
import { forkFeature } from '../features/forks/feature';
import { guideFeature } from '../features/guide/feature';
import { landingFeature } from '../features/landing/feature';
import { memberFeature } from '../features/members/feature';
import { outsideFeature } from '../features/outside/feature';
import { parkingFeature } from '../features/parking/feature';
import { pullRequestFeature } from '../features/pull-requests/feature';
import { serverFeature } from '../features/servers/feature';
import { taskFeature } from '../features/tasks/feature';
import { transcriptFeature } from '../features/transcripts/feature';
import { usageFeature } from '../features/usage/feature';
import { deviceFeature } from '../remote/devices/feature';
import { hostFeature } from '../remote/hosts/feature';
import { integrationFeature } from '../remote/integrations/feature';
import { relayFeature } from '../remote/relay/feature';

/** Every feature, each after those that it uses. They are restored and started in this order, and closed in reverse. */
export const FEATURES: Feature[] = [
  draftFeature,
  agentFeature,
  preferenceFeature,
  worktreeFeature,
  workspaceFeature,
  sessionFeature,
  terminalFeature,
  conversationFeature,
  searchFeature,
  approvalFeature,
  turnFeature,
  inboxFeature,
  transcriptFeature,
  parkingFeature,
  checkpointFeature,
  landingFeature,
  taskFeature,
  memberFeature,
  backgroundFeature,
  pullRequestFeature,
  changeFeature,
  forkFeature,
  comparisonFeature,
  outsideFeature,
  serverFeature,
  usageFeature,
  guideFeature,
  integrationFeature,
  hostFeature,
  relayFeature,
  deviceFeature,
];
