import type { Session } from '../../shared/model/session';

export function byLastActivity(sessions: Session[]): Session[] {
  return sessions.toSorted((a, b) => b.lastActivityAt - a.lastActivityAt);
}
