import { GitBranch, Trash2 } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '../../app';
import { useReplica } from '../../data';
import { showWorkspace, worktreeOf } from '../../entities';
import { IconButton } from '../../ui';
import { baseActions, editorAction } from './actions';
import { confirmCleanUp } from './CleanUpDialog';
import { SessionFigures } from './Figures';
import { Landing } from './Landing';
import { confirmRemove } from './RemoveDialog';

export const worktrees: Feature = {
  workspaceTabs: { worktrees: { label: 'Worktrees', View: lazy(() => import('./WorktreesTab')) } },
  menus: {
    workspace: (workspace) => [
      { label: 'Worktrees', icon: GitBranch, run: () => showWorkspace(workspace.id, 'worktrees') },
      Object.values(useReplica.getState().worktrees).some(
        ({ workspaceId, status }) => workspaceId === workspace.id && status?.merged,
      ) && { label: 'Remove merged worktrees…', icon: Trash2, run: () => confirmCleanUp(workspace) },
    ],
    worktree: (worktree) => [
      editorAction(worktree),
      ...baseActions(worktree),
      { label: 'Remove…', icon: Trash2, place: 'last', run: () => confirmRemove(worktree) },
    ],
    session(session) {
      const worktree = worktreeOf(session);
      return [worktree && editorAction(worktree)];
    },
    'palette.session'(session) {
      const worktree = worktreeOf(session);
      if (!worktree) return [];
      return [
        ...baseActions(worktree),
        { label: 'Remove its worktree…', icon: Trash2, run: () => confirmRemove(worktree) },
      ];
    },
  },
  slots: {
    'session.worktree': SessionFigures,
    'changes.landing': Landing,
    'worktree.buttons': ({ worktree }) =>
      !worktree.status?.operation && (
        <IconButton label="Remove the worktree…" icon={Trash2} run={() => confirmRemove(worktree)} />
      ),
  },
};
