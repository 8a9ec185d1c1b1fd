import { startWindow } from './app/shell/start';
import { agents } from './features/agents/feature';
import { approvals } from './features/approvals/feature';
import { background } from './features/background/feature';
import { changes } from './features/changes/feature';
import { comparisons } from './features/comparisons/feature';
import { conversations } from './features/conversations/feature';
import { devices } from './features/devices/feature';
import { forks } from './features/forks/feature';
import { guide } from './features/guide/feature';
import { hosts } from './features/hosts/feature';
import { inbox } from './features/inbox/feature';
import { integrations } from './features/integrations/feature';
import { overview } from './features/overview/feature';
import { preferences } from './features/preferences/feature';
import { pullRequests } from './features/pull-requests/feature';
import { rules } from './features/rules/feature';
import { search } from './features/search/feature';
import { servers } from './features/servers/feature';
import { sessions } from './features/sessions/feature';
import { tasks } from './features/tasks/feature';
import { terminals } from './features/terminals/feature';
import { transcripts } from './features/transcripts/feature';
import { turns } from './features/turns/feature';
import { usage } from './features/usage/feature';
import { workspaces } from './features/workspaces/feature';
import { worktrees } from './features/worktrees/feature';
import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './ui/symbols.css';
import './ui/tokens.css';
import './ui/controls.css';

// Menus, toolbars and tabs list the features' items in this order.
await startWindow([
  conversations,
  turns,
  forks,
  hosts,
  workspaces,
  sessions,
  tasks,
  background,
  overview,
  preferences,
  transcripts,
  terminals,
  changes,
  pullRequests,
  servers,
  comparisons,
  worktrees,
  agents,
  integrations,
  devices,
  guide,
  rules,
  approvals,
  inbox,
  search,
  usage,
]);
