import { keepPreviousData, QueryClient } from '@tanstack/react-query';
import type { CockpitEvent } from '../../shared/protocol/events';
import type { Replica } from './replica';

/** Whether an event makes a query stale. `before` is the replica without that event. */
export type StaleAfter = (event: CockpitEvent, before: Replica) => boolean;

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { staleAfter?: StaleAfter };
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The cockpit is local, so it answers while the browser is offline, and a refusal is final.
      networkMode: 'always',
      retry: false,
      refetchOnWindowFocus: false,
      // Nothing outlives its view, so the operator never acts on what an earlier visit cached.
      gcTime: 0,
      placeholderData: keepPreviousData,
    },
  },
});

/** Refetches the queries that follow events: those that `isStale` picks, or all of them. */
export function invalidate(isStale: (staleAfter: StaleAfter) => boolean = () => true): void {
  for (const { queryKey, meta } of queryClient.getQueryCache().getAll()) {
    if (!meta?.staleAfter || !isStale(meta.staleAfter)) continue;
    // Invalidating alone would keep a first fetch that began before the change.
    const filter = { queryKey, exact: true };
    void queryClient.cancelQueries(filter).then(() => queryClient.invalidateQueries(filter));
  }
}
