import { useEffect, useState } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { cockpit } from '../../data';
import { useIsWindowVisible } from '../../ui';

const FIRST_LOOK_MS = 750;
const LONGEST_PAUSE_MS = { working: 6_000, idle: 48_000 };

/** A server starts soon after something happened in its session, so the looks thin out, and end if there is none. */
export function usePorts({ id, activity, lastActivityAt }: Session): number[] {
  const [ports, setPorts] = useState<number[]>([]);
  const isVisible = useIsWindowVisible();
  const isWorking = activity === 'working';
  useEffect(() => {
    if (!isVisible) return;
    let isOver = false;
    let timer = setTimeout(() => void look(FIRST_LOOK_MS), FIRST_LOOK_MS);
    async function look(pause: number): Promise<void> {
      const found = await cockpit.call('session.ports', { session: id }).catch(() => null);
      if (isOver) return;
      setPorts((before) => (before.join() === (found ?? []).join() ? before : (found ?? [])));
      const longest = LONGEST_PAUSE_MS[isWorking ? 'working' : 'idle'];
      if (!found || (pause >= longest && !isWorking && found.length === 0)) return;
      const next = Math.min(pause * 2, longest);
      timer = setTimeout(() => void look(next), next);
    }
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [id, isWorking, lastActivityAt, isVisible]);
  return ports;
}
