import { Info, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { isListed, isRunning, type Session } from '../../../shared/features/sessions/model';
import { closeAction, Slot } from '../../app';
import { StaleNotice, useIsParked } from '../../entities';
import { Button } from '../../ui';
import { archiveAction } from './actions';

function ProcessNotice({ session }: { session: Session }): ReactElement | null {
  const isParked = useIsParked(session);
  if (isRunning(session)) return null;
  const archive = isListed(session) ? archiveAction(session) : closeAction(session.id);
  return (
    <div className="notice" role="status">
      <span>
        <strong>{session.reason}</strong>
        {session.exitCode !== null && ` · exit code ${session.exitCode}`}
        {isParked && ' · Answer its parked request to go on. Resume withdraws it'}
      </span>
      <Slot name="session.ended" session={session} />
      <Button run={archive.run}>{archive.label}</Button>
    </div>
  );
}

export function SessionNotices({ session }: { session: Session }): ReactElement {
  return (
    <>
      {session.worktree?.problem && (
        <p className="notice" role="status">
          <TriangleAlert className="error" />
          <span>Its worktree: {session.worktree.problem}</span>
        </p>
      )}
      {session.limitation && (
        <p className="notice" role="status">
          <Info />
          <span>{session.limitation}</span>
          <Slot name="session.limited" session={session} />
        </p>
      )}
      <StaleNotice host={session.host} effect="Keys are not sent." />
      <ProcessNotice session={session} />
    </>
  );
}
