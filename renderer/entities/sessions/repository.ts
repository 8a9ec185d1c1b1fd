import type { SessionId } from '../../../shared/contract/ids';
import type { Replica } from '../../data';

/** Whether a session works in a git repository, as far as its workspace tells. */
export function hasRepository({ sessions, workspaces }: Replica, id: SessionId | null): boolean {
  const session = sessions[id ?? ''];
  return Boolean(session?.worktree ?? workspaces[session?.workspaceId ?? '']?.branch);
}
