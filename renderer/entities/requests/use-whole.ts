import { useMemo } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, useFetched } from '../../data';

interface Whole {
  /** It stays `abridged` until the body that its fingerprint covers has come. */
  approval: Approval;
  /** Why the body could not be fetched. */
  failure: string | null;
  retry: () => unknown;
}

/** Fetches the body of a request that is abridged. */
export function useWhole(listed: Approval): Whole {
  const { id, fingerprint, abridged = false } = listed;
  const { data, error, refetch } = useFetched(
    ['whole request', id, fingerprint],
    () => cockpit.call('approval.show', { id }),
    // No event changes a body under one fingerprint, but a new connection tries again.
    { enabled: abridged, staleAfter: () => false },
  );
  const approval = useMemo(
    () =>
      listed.abridged && data?.id === listed.id && data.fingerprint === listed.fingerprint
        ? { ...listed, detail: data.detail, script: data.script, abridged: undefined }
        : listed,
    [listed, data],
  );
  return { approval, failure: error && toFailure(error).message, retry: refetch };
}
