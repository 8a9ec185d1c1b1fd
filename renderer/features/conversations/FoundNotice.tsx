import { X } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { isRunning, type FoundAgent, type Session } from '../../../shared/features/sessions/model';
import { plural } from '../../../shared/lib/text';
import { useCommand, useReplica } from '../../data';
import { Button, IconButton, isPhone, useOnWindowFocus } from '../../ui';
import { openAdoption } from './AdoptDialog';

/** One that was released, or opened before, is not offered again. */
function hasBeenAdopted({ socket, paneId, background, identity }: FoundAgent, session: Session): boolean {
  if (background)
    return session.background === background.id || (session.stopped && session.identity.nativeId === identity.nativeId);
  return (
    session.pane?.id === paneId &&
    session.pane.socket === socket &&
    (isRunning(session) || session.endKind === 'released')
  );
}

/** Offers the agents in the user's own tmux, and background sessions. It looks whenever the operator comes back to the window. */
export function FoundNotice(): ReactElement | null {
  const { data: found = [], refetch } = useCommand('session.discover', {}, { enabled: !isPhone() });
  const [dismissed, setDismissed] = useState<number[]>([]);
  useOnWindowFocus(() => isPhone() || refetch());
  const count = useReplica(({ sessions }) => {
    const fresh = found.filter(({ pid }) => !dismissed.includes(pid));
    return fresh.filter((agent) => !Object.values(sessions).some((session) => hasBeenAdopted(agent, session))).length;
  });
  if (count === 0) return null;
  return (
    <div className="notice resume-all" role="status">
      <span>
        {plural(count, 'agent')} {found.some(({ background }) => background) ? 'found' : 'in tmux'}
      </span>
      <Button run={() => openAdoption()}>Show</Button>
      <IconButton label="Dismiss" icon={X} run={() => setDismissed(found.map(({ pid }) => pid))} />
    </div>
  );
}
