import { Play } from 'lucide-react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { showSession, type Feature } from '../../app';
import { addSessions, cockpit, useReplica } from '../../data';
import { worktreeOf } from '../../entities';
import type { Action } from '../../ui';
import { PortLinks } from './PortLinks';

function runAction(workspaceId: Workspace['id'] | null, worktree?: Worktree, beside = false): Action | false {
  const workspace = useReplica.getState().workspaces[workspaceId ?? ''];
  if (!workspace?.runCommand) return false;
  const start = (): Promise<Session> =>
    worktree
      ? cockpit.call('worktree.run', { worktree: worktree.id })
      : cockpit.call('workspace.run', { workspace: workspace.id });
  async function run(): Promise<void> {
    const session = await start();
    addSessions([session]);
    showSession(session.id, undefined, { beside });
  }
  return { label: 'Run', icon: Play, keywords: 'start app dev server', run };
}

export const servers: Feature = {
  menus: {
    workspace: ({ id }) => [runAction(id)],
    worktree: (worktree) => [runAction(worktree.workspaceId, worktree)],
    session(session) {
      const worktree = worktreeOf(session);
      // One whose worktree is gone has nowhere to run it.
      return [(worktree ?? !session.worktree) && runAction(session.workspaceId, worktree, true)];
    },
  },
  slots: { 'panel.buttons': PortLinks },
};
