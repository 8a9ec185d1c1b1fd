import type { workspaceCommands } from '../../shared/commands/workspaces';
import { type AgentRegistry, nameOf } from '../agents/registry';
import type { HandlersFor } from '../api/handlers';
import { chooseAgent } from '../goals/crew';
import type { Workspaces } from '../workspaces/workspaces';

export function workspaceHandlers(
  workspaces: Workspaces,
  agents: AgentRegistry,
  readOnly: boolean,
): HandlersFor<typeof workspaceCommands> {
  return {
    'workspace.add': ({ dir }) => workspaces.add(dir),
    'workspace.list': async () => {
      // A folder may have been replaced, which its watch does not notice.
      if (!readOnly) await Promise.all(workspaces.list().map(({ id }) => workspaces.followBranch(id)));
      return workspaces.list();
    },
    'workspace.remove': ({ workspace }) => workspaces.remove(workspace),
    'workspace.configure': async ({ workspace, setup, profiles: names }) => {
      const choices = names && (await Promise.all(names.filter(Boolean).map((name) => chooseAgent(agents, name))));
      return workspaces.update((await workspaces.select(workspace)).id, {
        setup: setup?.replace(/\r\n/g, '\n').trim(),
        profiles: choices && [...new Set(choices.map(nameOf))],
      });
    },
  };
}
