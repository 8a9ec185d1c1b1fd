import type { workspaceCommands } from '../../../shared/features/workspaces/feature';
import type { Workspace } from '../../../shared/features/workspaces/model';
import type { OutputOf } from '../../../shared/protocol/commands';
import { chooseAgent, nameOf, type AgentRegistry } from '../../agents/registry';
import type { HandlersFor } from '../../foundation/api/handlers';
import { branchesOf } from '../../foundation/git/branches';
import { toWorktree } from '../worktrees/worktree-store';
import type { Worktrees } from '../worktrees/worktrees';
import type { OwnWorktrees } from './own-worktrees';
import type { Workspaces } from './workspaces';

export function workspaceHandlers(
  workspaces: Workspaces,
  ownWorktrees: OwnWorktrees,
  worktrees: Worktrees,
  agents: AgentRegistry,
  readOnly: boolean,
): HandlersFor<typeof workspaceCommands> {
  function withDependants(workspace: Workspace): OutputOf<'workspace.show'> {
    const names = { schedules: [], integrations: [] };
    workspaces.changes.emit('dependants', workspace.id, names);
    return { ...workspace, ...names };
  }

  return {
    'workspace.add': ({ dir }) => workspaces.add(dir),
    'workspace.list': async () => {
      // A folder may have been replaced, which its watch does not notice.
      if (!readOnly) await Promise.all(workspaces.list().map(({ id }) => workspaces.followBranch(id)));
      return workspaces.list();
    },
    'workspace.show': async ({ workspace }) => withDependants(await workspaces.select(workspace)),
    'workspace.remove': async ({ workspace }) => {
      const removed = withDependants(await workspaces.select(workspace));
      workspaces.remove(removed.id);
      return removed;
    },
    'workspace.branches': async ({ workspace }) => branchesOf(worktrees.git((await workspaces.select(workspace)).path)),
    'worktree.discover': async ({ workspace }) => ownWorktrees.list(await workspaces.select(workspace)),
    'worktree.adopt': async ({ dir, base }) => toWorktree(await ownWorktrees.adopt(dir, base)),
    'workspace.configure': async ({ workspace, setup, runCommand, profiles: names }) => {
      const choices = names && (await Promise.all(names.filter(Boolean).map((name) => chooseAgent(agents, name))));
      return workspaces.update((await workspaces.select(workspace)).id, {
        setup: setup?.replace(/\r\n/g, '\n').trim(),
        runCommand: runCommand?.replace(/\r\n/g, '\n').trim(),
        profiles: choices && [...new Set(choices.map(nameOf))],
      });
    },
  };
}
