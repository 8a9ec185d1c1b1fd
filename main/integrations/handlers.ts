import { isAbsolute, join } from 'node:path';
import { commands } from '../../shared/commands';
import { type Command, mayCall } from '../../shared/commands/define';
import type { integrationCommands } from '../../shared/commands/integrations';
import { CockpitError } from '../../shared/errors';
import { PROTOCOL_VERSION } from '../../shared/limits';
import type { LaunchGrant } from '../../shared/model/integration';
import type { Workspace } from '../../shared/model/workspace';
import { type AgentRegistry, nameOf } from '../agents/registry';
import type { HandlersFor } from '../api/handlers';
import type { EventLog } from '../events/event-log';
import type { SessionStore } from '../sessions/session-store';
import { expandHome, isWithin } from '../system/files';
import { canonicalFolder } from '../workspaces/folders';
import type { Workspaces } from '../workspaces/workspaces';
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
