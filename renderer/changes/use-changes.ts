import { useEffect, useState } from 'react';
import type { Changes } from '../../shared/features/worktrees/model';
import { toFailure } from '../../shared/protocol/errors';
import { cockpit } from '../cockpit/connection';
import type { Loaded } from '../ui/use-loaded';

const MIN_PAUSE_MS = 1_500;
// A large repository is read less often, so that following it takes a tenth of the time at most.
const PAUSE_PER_READ = 9;

const keyOf = (loaded: Loaded<Changes>): string =>
  loaded && 'value' in loaded ? `${loaded.value.fingerprint} ${loaded.value.uncommitted}` : `${loaded?.error}`;

/** A session's changes, following the disk while the page is in view. A new `revision` reads them at once. */
export function useChanges(sessionId: string, revision: unknown): Loaded<Changes> {
  const [loaded, setLoaded] = useState<Loaded<Changes>>(null);
  useEffect(() => {
    let isOpen = true;
    let timer: number | undefined;
    async function read(): Promise<void> {
      const started = performance.now();
      const next = await cockpit.call('changes.show', { session: sessionId }).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: toFailure(error).message }),
      );
      if (!isOpen) return;
      setLoaded((last) => (keyOf(last) === keyOf(next) ? last : next));
      const pause = Math.max(MIN_PAUSE_MS, (performance.now() - started) * PAUSE_PER_READ);
      // A hidden page gets no animation frame, so it reads nothing.
      timer = window.setTimeout(() => requestAnimationFrame(() => void (isOpen && read())), pause);
    }
    void read();
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [sessionId, revision]);
  return loaded;
}
