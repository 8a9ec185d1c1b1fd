import { useShallow } from 'zustand/react/shallow';
import { canDo, type Session } from '../../../shared/features/sessions/model';
import type { Turn } from '../../../shared/features/turns/model';
import { useReplica } from '../../data';

export const useOpenTurns = (id: string): Turn[] =>
  useReplica(
    useShallow(({ turns }) =>
      Object.values(turns).filter(({ sessionId, endedAt }) => sessionId === id && endedAt === null),
    ),
  );

export const takesMessages = (session: Session): boolean =>
  (canDo(session, 'verify') && !session.background) || session.process === 'reaped';

/** Whether the session's panel has a message box. */
export const useHasComposer = (session: Session): boolean =>
  useOpenTurns(session.id).length > 0 || takesMessages(session);
