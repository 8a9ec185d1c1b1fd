import { useState } from 'react';
import { addSessions, cockpit, useFetched, type StaleAfter } from '../../data';

const PAGE_SIZE = 100;

const staleAfter: StaleAfter = (event, { sessions }) =>
  event.type === 'session.removed' ||
  (event.type === 'session.saved' && sessions[event.session.id]?.archivedAt !== event.session.archivedAt);

/** Counts the archive, and while `isShown` fetches the sessions that match into the replica, a page at a time. */
export function useArchive(filter: string, isShown: boolean): { total: number; fetchMore?: () => void } {
  const [pages, setPages] = useState(1);
  const limit = isShown ? pages * PAGE_SIZE : 0;
  async function load(): Promise<{ total: number; isFull: boolean }> {
    const { total, sessions } = await cockpit.call('session.archived', { filter: filter.slice(0, 1_000), limit });
    addSessions(sessions);
    return { total, isFull: sessions.length === limit };
  }
  const { data, isFetching } = useFetched(['session.archived', filter, limit], load, { staleAfter });
  return { total: data?.total ?? 0, fetchMore: data?.isFull && !isFetching ? () => setPages(pages + 1) : undefined };
}
