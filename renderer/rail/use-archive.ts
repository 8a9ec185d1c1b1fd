import { useCallback } from 'react';
import { cockpit } from '../cockpit/connection';
import { addSessions, useCockpit } from '../cockpit/store';
import { useLoaded } from '../ui/use-loaded';

/** Fetches the first `limit` archived sessions that match into the replica, and gives the size of the whole archive. */
export function useArchive(filter: string, limit: number): number {
  const revision = useCockpit((state) => state.archiveRevision);
  const load = useCallback(async () => {
    const { total, sessions } = await cockpit.call('session.archived', { filter: filter.slice(0, 1_000), limit });
    addSessions(sessions);
    return total;
  }, [filter, limit]);
  const loaded = useLoaded(load, revision);
  return loaded && 'value' in loaded ? loaded.value : 0;
}
