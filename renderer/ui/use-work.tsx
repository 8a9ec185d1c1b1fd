import { useState, type ReactElement } from 'react';
import { toFailure } from '../../shared/protocol/errors';

interface Work {
  busy: boolean;
  /** The last failure, to be shown where it happened. */
  failure: ReactElement | null;
  /** Does nothing while other work runs. */
  run: (work: () => unknown) => void;
}

export function useWork(): Work {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  function run(work: () => unknown): void {
    if (busy) return;
    setBusy(true);
    setError(null);
    new Promise((resolve) => resolve(work()))
      .catch((failure: unknown) => setError(toFailure(failure).message))
      .finally(() => setBusy(false));
  }
  const failure =
    error === null ? null : (
      <small className="error" role="alert">
        {error}
      </small>
    );
  return { busy, failure, run };
}
