import type { UseQueryResult } from '@tanstack/react-query';
import { useRef } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Changes } from '../../../shared/features/worktrees/model';
import { cockpit, useFetched } from '../../data';
const MIN_PAUSE_MS = 1_500;
// A large repository is read less often, so that following it takes a tenth of the time at most.
const PAUSE_PER_READ = 9;

/** A session's changes, polled while the window is visible. */
export function useChanges({ id }: Session): UseQueryResult<Changes> {
  const readMs = useRef(0);
  function read(): Promise<Changes> {
    const started = performance.now();
    return cockpit.call('changes.show', { session: id }).finally(() => (readMs.current = performance.now() - started));
  }
  return useFetched(['changes.show', id], read, {
    refetchInterval: () => Math.max(MIN_PAUSE_MS, readMs.current * PAUSE_PER_READ),
    // An agent that goes idle has likely changed something.
    staleAfter(event, { sessions }) {
      if (event.type !== 'session.saved' || event.session.id !== id) return false;
      return (
        event.session.activity !== sessions[id]?.activity || event.session.worktree?.id !== sessions[id]?.worktree?.id
      );
    },
  });
}
