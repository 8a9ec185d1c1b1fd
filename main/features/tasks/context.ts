import type { AgentRegistry } from '../../agents/registry';
import type { Rules } from '../../core/approvals/rules/rules';
import type { Launcher } from '../../core/sessions/launcher';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Workspaces } from '../../core/workspaces/workspaces';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { ForeignTasks } from './foreign-tasks';
import type { OwnWork } from './own-work';
import type { TaskStore } from './task-store';

export interface TaskContext {
  store: TaskStore;
  foreignTasks: ForeignTasks;
  ownWork: OwnWork;
  sessionStore: SessionStore;
  launcher: Launcher;
  rules: Rules;
  agents: AgentRegistry;
  workspaces: Workspaces;
  worktrees: Worktrees;
}
