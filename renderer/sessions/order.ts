import { isListed, type Session } from '../../shared/features/sessions/model';

/** Jobs' terminals are left out. */
export function byLastActivity(sessions: Session[]): Session[] {
  return sessions.filter(isListed).sort((a, b) => b.lastActivityAt - a.lastActivityAt);
}
