import { Info, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { isListed, isRunning, type Session } from '../../../shared/features/sessions/model';
import { closeAction, Slot } from '../../app';
import { StaleNotice, useIsParked, useIsWorktreeRemoved } from '../../entities';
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
        {session.exitCode !== null && !session.stopped && ` · exit code ${session.exitCode}`}
        {isParked && ' · Answer its parked request to go on. Resume withdraws it'}
      </span>
      <Slot name="session.ended" session={session} />
      <Button run={archive.run}>{archive.label}</Button>
    </div>
  );
}

function WorktreeNotice({ session }: { session: Session }): ReactElement | null {
  const isRemoved = useIsWorktreeRemoved(session);
  if (!session.worktree?.problem) return null;
  return (
    <p className="notice" role="status">
      {isRemoved ? <Info /> : <TriangleAlert className="error" />}
      <span>
        The worktree of {session.worktree.branch}: {session.worktree.problem}
      </span>
    </p>
  );
}

export function SessionNotices({ session }: { session: Session }): ReactElement {
  return (
    <>
      <WorktreeNotice session={session} />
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
