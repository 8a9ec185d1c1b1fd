import type { WorktreeId } from '../../../shared/contract/ids';
import { isListed, isRunning, type Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import { closePanelsOf, showPanels } from '../../app';
import { currentPage, useReplica } from '../../data';
import { workspacePage } from '../../entities';

/** Those that a clean-up would stop or archive. */
export const sessionsIn = (sessions: Record<string, Session>, id: WorktreeId): Session[] =>
  Object.values(sessions).filter(
    (session) => session.worktree?.id === id && (isRunning(session) || (isListed(session) && !session.archivedAt)),
  );

export const describeSession = (session: Session): string =>
  `${session.title} (${stateOf(session).word.toLowerCase()})`;

/** Takes what showed a removed worktree off the stage. */
export function closeViewsOf(id: WorktreeId): void {
  for (const session of Object.values(useReplica.getState().sessions))
    if (session.worktree?.id === id) closePanelsOf(session.id);
  if (currentPage()?.name !== workspacePage.name) showPanels();
}

const firsts = new WeakMap<object, Map<WorktreeId, Session>>();

/** Each worktree's oldest session outside the archive. Every row of the rail asks, so it is worked out once. */
export function firstSessions(sessions: Record<string, Session>): Map<WorktreeId, Session> {
  const known = firsts.get(sessions);
  if (known) return known;
  const found = new Map<WorktreeId, Session>();
  for (const session of Object.values(sessions)) {
    const id = isListed(session) && !session.archivedAt && session.worktree?.id;
    if (id && session.createdAt < (found.get(id)?.createdAt ?? Infinity)) found.set(id, session);
  }
  firsts.set(sessions, found);
  return found;
}
