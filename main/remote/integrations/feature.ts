import { isAbsolute, join } from 'node:path';
import { integrationContract } from '../../../shared/features/integrations/feature';
import type { LaunchGrant } from '../../../shared/features/integrations/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { nameOf } from '../../agents/registry';
import { agentFeature } from '../../core/agents/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { workspaceFeature } from '../../core/workspaces/feature';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { expandHome, isWithin } from '../../foundation/files/files';
import { Integrations } from './integrations';
import { MIGRATIONS } from './migrations';
import { Reach } from './reach';

export const integrationFeature = defineFeature({
  name: 'integrations',
  contract: integrationContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, use }) {
    const { agents } = use(agentFeature);
    const { workspaces } = use(workspaceFeature);
    const integrations = new Integrations(db, events, clock);
    // A workspace that is added again later is another one, and lets nobody in.
    workspaces.changes.on('removing', (id) => integrations.within(id).forEach((each) => integrations.revoke(each.id)));
    workspaces.changes.on(
      'dependants',
      (id, names) => (names.integrations = integrations.within(id).map(({ name }) => name)),
    );
    const reach = new Reach(workspaces);
    // A mode can change, and a token be revoked, while a message waits. A task's later notices go to whoever has it.
    use(turnFeature).turnStore.checks.on('dispatching', ({ sender, sessionId, kind }) => {
      if (sender?.kind === 'integration' && (kind === null || kind === 'brief'))
        reach.require(integrations.active(sender.id), use(sessionFeature).sessionStore.select(sessionId));
    });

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
      provides: { integrations, reach },
      handlers: {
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
      },
    };
  },
});
