import type { OutputOf } from '../../../shared/features';
import type { workspaceCommands } from '../../../shared/features/workspaces/commands';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { nameOf, type AgentRegistry } from '../../agents/registry';
import type { Schedules } from '../../features/background/schedules/schedules';
import { chooseAgent } from '../../features/tasks/goals/crew';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Integrations } from '../../remote/integrations/integrations';
import type { Workspaces } from './workspaces';

interface Parts {
  workspaces: Workspaces;
  agents: AgentRegistry;
  schedules: Schedules;
  integrations: Integrations;
}

export function workspaceHandlers(
  { workspaces, agents, schedules, integrations }: Parts,
  readOnly: boolean,
): HandlersFor<typeof workspaceCommands> {
  const withDependants = (workspace: Workspace): OutputOf<'workspace.show'> => ({
    ...workspace,
    schedules: schedules.within(workspace.id).flatMap(({ name, nextAt }) => (nextAt === null ? [] : name)),
    integrations: integrations
      .list()
      .flatMap(({ name, workspaceId, revokedAt }) => (workspaceId === workspace.id && revokedAt === null ? name : [])),
  });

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
      workspaces.remove(removed.id, () => schedules.pauseWithin(removed.id));
      return removed;
    },
    'workspace.configure': async ({ workspace, setup, profiles: names }) => {
      const choices = names && (await Promise.all(names.filter(Boolean).map((name) => chooseAgent(agents, name))));
      return workspaces.update((await workspaces.select(workspace)).id, {
        setup: setup?.replace(/\r\n/g, '\n').trim(),
        profiles: choices && [...new Set(choices.map(nameOf))],
      });
    },
  };
}
