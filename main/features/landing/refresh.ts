import type { SessionId } from '../../../shared/contract/ids';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { EventLog } from '../../foundation/events/event-log';

/** Reads a worktree again whenever a session in it stops working, which is when its figures have likely changed. */
export function refreshAfterWork(worktrees: Worktrees, events: EventLog): void {
  const busy = new Set<SessionId>();
  events.subscribe(({ event }) => {
    if (event.type !== 'session.saved' || !event.session.worktree) return;
    const { id, activity, worktree } = event.session;
    if (activity === 'working' || activity === 'waiting') busy.add(id);
    else if (busy.delete(id)) worktrees.refreshSoon(worktree.id);
  });
}
