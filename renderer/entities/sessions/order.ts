import type { WorktreeId } from '../../../shared/contract/ids';
import { isListed, type Session } from '../../../shared/features/sessions/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { useReplica, type Replica } from '../../data';

/** Jobs' terminals are left out. */
export function byLastActivity(sessions: Session[]): Session[] {
  return sessions.filter(isListed).sort((a, b) => b.lastActivityAt - a.lastActivityAt);
}

export const latestSessionIn = ({ sessions }: Replica, worktreeId: WorktreeId): Session | undefined =>
  Object.values(sessions).findLast((each) => each.worktree?.id === worktreeId);

export const worktreeOf = (session: Session | undefined): Worktree | undefined =>
  useReplica.getState().worktrees[session?.worktree?.id ?? ''];
