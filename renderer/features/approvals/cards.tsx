import type { ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { CardKind } from '../../app';
import { cockpit, useReplica } from '../../data';
import { Boundary } from '../../ui';
import { RequestCard } from './RequestCard';

export const requestCard: CardKind = {
  Card({ item }) {
    const approval = useReplica(({ approvals }) => approvals[item.id]);
    const session = useReplica(({ sessions }) => sessions[item.sessionId ?? '']);
    return approval && session && <RequestCard approval={approval} session={session} />;
  },
  deny: ({ id }) =>
    cockpit.call('approval.deny', { id, fingerprint: useReplica.getState().approvals[id]?.fingerprint ?? '' }),
};

/** The session's oldest request, to be answered where its conversation is read. */
export function RequestInPlace({ session }: { session: Session }): ReactNode {
  const approval = useReplica(({ approvals }) =>
    Object.values(approvals).find(
      ({ sessionId, state, setAside }) => sessionId === session.id && state === 'pending' && !setAside,
    ),
  );
  return (
    approval && (
      <div className="request-in-place">
        <Boundary name="This request" resetKeys={[approval]}>
          <RequestCard key={approval.id} approval={approval} session={session} />
        </Boundary>
      </div>
    )
  );
}
