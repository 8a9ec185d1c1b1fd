import { useEffect } from 'react';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { cockpit } from '../../data';
import { useIsWindowVisible } from '../../ui';

// Passing through a session or a row starts no git.
const FIRST_READ_MS = 300;
// A large repository is read less often, so that following it takes a twentieth of the time at most.
const PAUSE_PER_READ = 19;

/** Has a worktree's status read while it is on screen, and at once when `trigger` changes. It arrives as an event. */
export function useFollowed({ id }: Worktree, everyMs: number, trigger?: string): void {
  const isVisible = useIsWindowVisible();
  useEffect(() => {
    if (!isVisible) return;
    let isOver = false;
    let timer = setTimeout(() => void read(), FIRST_READ_MS);
    async function read(): Promise<void> {
      const started = performance.now();
      // An offline host is reported elsewhere.
      await cockpit.call('worktree.refresh', { worktree: id }).catch(() => undefined);
      const pause = Math.max(everyMs, (performance.now() - started) * PAUSE_PER_READ);
      if (!isOver) timer = setTimeout(() => void read(), pause);
    }
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [id, everyMs, trigger, isVisible]);
}
