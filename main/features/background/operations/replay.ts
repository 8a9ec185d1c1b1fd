import type { Adapter } from './adapter';

const MAX_CALLS = 2;

/** Why an operation whose effect is unknown may not be called again, or null. */
export function objectionToReplay(
  { calls, dispatchedAt }: { calls: number; dispatchedAt: number | null },
  { replay, retentionSeconds = 0, timeoutSeconds }: Pick<Adapter, 'replay' | 'retentionSeconds' | 'timeoutSeconds'>,
  now: number,
): string | null {
  if (replay === 'never') return 'Its adapter does not declare that a repeat is safe';
  if (calls >= MAX_CALLS) return `It was already called ${MAX_CALLS} times`;
  // The repeat must arrive, and not only leave, while the key is remembered. A clock that was set back hides its age.
  const age = now - (dispatchedAt ?? 0);
  const isForgotten = replay === 'idempotent' && (age < 0 || age + timeoutSeconds * 1_000 > retentionSeconds * 1_000);
  return isForgotten ? 'The other side may no longer remember its key' : null;
}
