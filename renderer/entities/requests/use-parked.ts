import { parkedSessions } from '../../../shared/features/approvals/model';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { useReplica } from '../../data';

/** Whether a session has ended and left a request that still waits. */
export const useIsParked = (session: Session): boolean =>
  useReplica(({ approvals }) => !isRunning(session) && parkedSessions(Object.values(approvals)).has(session.id));
