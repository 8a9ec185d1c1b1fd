import type { SessionId } from '../../../shared/contract/ids';
import type { CardKind, QueueItem } from '../../app';
import { cockpit, useReplica, type Replica } from '../../data';
import { DialogCard } from './DialogCard';
import { RequestCard } from './RequestCard';

function itemOf({ sessions }: Replica, id: string, sessionId: SessionId): Omit<QueueItem, 'since' | 'summary'> {
  const { title = '', workspaceId = null } = sessions[sessionId] ?? {};
  return { id, recordId: id, sessionId, workspaceId, title };
}

export const requestCards: CardKind = {
  waiting: (replica) =>
    Object.values(replica.approvals)
      .filter(({ state, setAside }) => state === 'pending' && !setAside)
      .map(({ id, sessionId, createdAt, summary, kind }) => ({
        ...itemOf(replica, id, sessionId),
        since: createdAt,
        summary,
        // A trust dialog shows as a terminal dialog first.
        replaces: kind === 'trust' ? sessionId : undefined,
      })),
  Card({ item }) {
    const approval = useReplica(({ approvals }) => approvals[item.id]);
    const session = useReplica(({ sessions }) => sessions[item.sessionId]);
    return approval && session && <RequestCard approval={approval} session={session} />;
  },
  deny: ({ id }) =>
    cockpit.call('approval.deny', { id, fingerprint: useReplica.getState().approvals[id]?.fingerprint ?? '' }),
};

export const dialogCards: CardKind = {
  waiting: (replica) =>
    Object.values(replica.sessions)
      .filter(({ dialog }) => dialog !== null)
      .map(({ id, waitingSince, reason }) => ({
        ...itemOf(replica, id, id),
        since: waitingSince ?? 0,
        summary: reason ?? '',
        occurrence: `${id} ${waitingSince}`,
      })),
  Card({ item }) {
    const session = useReplica(({ sessions }) => sessions[item.sessionId]);
    return session && <DialogCard session={session} />;
  },
};
