import { GitBranch, Trash2 } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '../../app';
import { showWorkspace } from '../../entities';
import { IconButton } from '../../ui';
import { Landing } from './Landing';
import { SessionFigures } from './Figures';
import { confirmRemove } from './RemoveDialog';

export const worktrees: Feature = {
  workspaceTabs: { worktrees: { label: 'Worktrees', View: lazy(() => import('./WorktreesTab')) } },
  menus: {
    workspace: ({ id }) => [{ label: 'Worktrees', icon: GitBranch, run: () => showWorkspace(id, 'worktrees') }],
  },
  slots: {
    'session.worktree': SessionFigures,
    'changes.landing': Landing,
    'worktree.buttons': ({ worktree }) => (
      <IconButton label="Remove the worktree…" icon={Trash2} run={() => confirmRemove(worktree)} />
    ),
  },
};
