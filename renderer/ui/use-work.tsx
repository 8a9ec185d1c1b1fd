import { useState, type ReactElement } from 'react';
import { toFailure } from '../../shared/protocol/errors';
import { oncePerClick } from './buttons';

export interface Work {
  busy: boolean;
  /** The last failure, to be shown where it happened. */
  failure: ReactElement | null;
  error: string | null;
  clearError: () => void;
  /** Does nothing while other work runs. */
  run: (work: () => unknown) => void;
  /** A button that runs `work`. */
  button: (label: string, work: () => unknown, primary?: boolean) => ReactElement;
}

/** Runs one thing at a time, and none while `disabled`. */
export function useWork(disabled = false): Work {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  function run(work: () => unknown): void {
    if (busy || disabled) return;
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
  const button: Work['button'] = (label, work, primary) => (
    <button
      key={label}
      type="button"
      className={primary ? 'button primary' : 'button'}
      aria-disabled={busy || disabled}
      onClick={oncePerClick(() => run(work))}
    >
      {label}
    </button>
  );
  return { busy, error, clearError: () => setError(null), failure, run, button };
}
