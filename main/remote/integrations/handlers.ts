import { isAbsolute, join } from 'node:path';
import { mayCall, type Command } from '../../../shared/contract/command';
import { CockpitError } from '../../../shared/contract/errors';
import { PROTOCOL_VERSION } from '../../../shared/contract/limits';
import { commands } from '../../../shared/features';
import type { integrationCommands } from '../../../shared/features/integrations/commands';
import type { LaunchGrant } from '../../../shared/features/integrations/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { nameOf, type AgentRegistry } from '../../agents/registry';
import type { SessionStore } from '../../core/sessions/session-store';
import { canonicalFolder } from '../../core/workspaces/folders';
import type { Workspaces } from '../../core/workspaces/workspaces';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';
import { expandHome, isWithin } from '../../foundation/files/files';
import { Feed } from './feed';
import type { Integrations } from './integrations';

interface Context {
  integrations: Integrations;
  events: EventLog;
  workspaces: Workspaces;
  agents: AgentRegistry;
  sessionStore: SessionStore;
}

export function integrationHandlers(context: Context): HandlersFor<typeof integrationCommands> {
  const { integrations, events, workspaces, agents, sessionStore } = context;
  const feed = new Feed(events, integrations);

  /** Reads `NAME` and `NAME=FOLDER`, where a relative folder starts at the workspace. */
  async function grantsFrom(given: string[], { path }: Workspace): Promise<LaunchGrant[]> {
    const grants = new Map<string, Set<string>>();
    for (const text of given) {
      const [agent = '', ...rest] = text.split('=');
      const name = nameOf(await agents.choose(agent.trim()));
      const folder = expandHome(rest.join('=').trim());
      const root = await canonicalFolder(isAbsolute(folder) ? folder : join(path, folder));
      if (!isWithin(path, root)) throw new CockpitError('INVALID_INPUT', `${root} is outside the workspace ${path}.`);
      grants.set(name, (grants.get(name) ?? new Set<string>()).add(root));
    }
    return [...grants].map(([name, roots]) => ({ name, roots: [...roots] }));
  }

  return {
    capabilities: (_input, { caller }) => {
      const own = caller.kind === 'integration' ? integrations.active(caller.id) : null;
      const workspaceId = caller.kind === 'agent' ? sessionStore.find(caller.sessionId)?.workspaceId : own?.workspaceId;
      const workspace = workspaceId ? workspaces.get(workspaceId) : null;
      return {
        caller: caller.kind,
        protocol: PROTOCOL_VERSION,
        workspace: workspace && { id: workspace.id, path: workspace.path },
        commands: Object.entries(commands).flatMap(([name, command]) =>
          mayCall(command as Command, caller.kind, own?.permissions) ? name : [],
        ),
        permissions: own?.permissions ?? [],
        profiles: own?.profiles ?? [],
        latest: events.lastSeq,
        cursor: own?.cursor ?? null,
      };
    },
    'integration.create': async ({ name, workspace: selector, permissions, profiles }) => {
      const workspace = await workspaces.select(selector);
      const grants = await grantsFrom(profiles, workspace);
      return integrations.create(workspace.id, {
        name: name.trim(),
        permissions: [...new Set(permissions)],
        profiles: grants,
      });
    },
    'integration.list': () => integrations.list(),
    'integration.update': async ({ integration, name, permissions, profiles }) => {
      const { id, workspaceId } = integrations.select(integration);
      return integrations.update(id, {
        name: name?.trim(),
        permissions: permissions && [...new Set(permissions)],
        profiles: profiles && (await grantsFrom(profiles, workspaces.get(workspaceId))),
      });
    },
    'integration.revoke': ({ integration }) => integrations.revoke(integrations.select(integration).id),
    'events.list': ({ after, limit }, { caller }) => {
      const recent = caller.kind === 'operator' ? Math.max(0, events.lastSeq - limit) : undefined;
      return feed.list(caller, feed.cursorFor(caller, after ?? recent), limit);
    },
    'events.stream': (input, { caller, peer }) => {
      const after = feed.cursorFor(caller, input.after);
      feed.stream(caller, peer, after);
      return { after };
    },
    'events.ack': ({ seq }, { caller }) => ({
      cursor: integrations.acknowledge('id' in caller ? caller.id : '', feed.cursorFor(caller, seq)),
    }),
  };
}
