import type { SessionId } from '../../../shared/contract/ids';
import type { Session } from '../../../shared/features/sessions/model';
import { useReplica, type Replica } from '../../data';

/** Whether a session works in a git repository, as far as its workspace tells. */
export function hasRepository({ sessions, workspaces }: Replica, id: SessionId | null): boolean {
  const session = sessions[id ?? ''];
  return Boolean(session?.worktree ?? workspaces[session?.workspaceId ?? '']?.branch);
}

/** Whether a session's worktree was removed or forgotten, which the operator asked for, unlike damage. */
export const useIsWorktreeRemoved = ({ worktree }: Session): boolean =>
  useReplica(({ worktrees }) => worktree !== null && !worktrees[worktree.id]);
