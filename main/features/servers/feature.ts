import { serverContract } from '../../../shared/features/servers/feature';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { serial } from '../../../shared/lib/serial';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { agentFeature } from '../../core/agents/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { toSession } from '../../core/sessions/session-row';
import { workspaceFeature } from '../../core/workspaces/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { portsOf } from './ports';

/** Marks the shell that a run command was started in. */
const ROLE = 'run command';

/** Starts a workspace's app, and finds where it listens. */
export const serverFeature = defineFeature({
  name: 'servers',
  contract: serverContract,
  create({ clock, use }) {
    const { agents } = use(agentFeature);
    const { workspaces } = use(workspaceFeature);
    const { worktrees } = use(worktreeFeature);
    const { sessions, sessionStore: store, launcher } = use(sessionFeature);
    const oneAtATime = serial();

    async function run({ runCommand: prompt, path }: Workspace, cwd: string): Promise<Session> {
      if (!prompt) {
        const advice = `Set one with: wheelhouse workspace configure ${path} --run-command COMMAND`;
        throw new CockpitError('NO_RUN_COMMAND', `The workspace has no run command. ${advice}`);
      }
      // The earlier one holds the port.
      for (const earlier of store.current([])) {
        if (earlier.role !== ROLE || earlier.agent !== 'shell' || earlier.cwd !== cwd) continue;
        if (isRunning(earlier)) await sessions.stop(earlier.id);
        store.update(earlier.id, { archivedAt: earlier.archivedAt ?? clock.now() });
      }
      const title = oneLine(prompt, 60);
      return toSession(await launcher.start(await agents.choose('shell'), { cwd, prompt, title, role: ROLE }));
    }

    return {
      handlers: {
        'workspace.run': async ({ workspace: selector }) => {
          const workspace = await workspaces.select(selector);
          return oneAtATime(() => run(workspace, workspace.path));
        },
        'worktree.run': async ({ worktree }) => {
          const row = worktrees.store.select(worktree);
          await worktrees.open(row);
          const workspace = workspaces.get(row.workspaceId ?? row.source);
          return oneAtATime(() => run(workspace, worktrees.store.counterpartOf(workspace.path, row.cwd)));
        },
        'session.ports': ({ session }) => {
          const row = store.select(session);
          const live = sessions.find(row.id);
          return live?.isLive ? portsOf(live, row) : [];
        },
      },
    };
  },
});
