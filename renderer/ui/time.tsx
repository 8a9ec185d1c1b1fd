import { useEffect, useState, type PointerEvent, type ReactElement } from 'react';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

function useElapsed(since: number, stepMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), stepMs);
    return () => clearInterval(timer);
  }, [stepMs]);
  return Math.max(0, now - since);
}

function roughly(elapsed: number): string {
  if (elapsed < MINUTE) return 'now';
  const [size, unit] = elapsed < HOUR ? [MINUTE, 'm'] : elapsed < DAY ? [HOUR, 'h'] : [DAY, 'd'];
  return `${Math.floor(elapsed / size)}${unit}`;
}

// Formatting a date is slow, and few are ever pointed at.
const titled =
  (lead: string, at: number) =>
  (event: PointerEvent<HTMLElement>): void => {
    event.currentTarget.title = lead + new Date(at).toLocaleString();
  };

/** How long something has waited, to the second for its first hour. */
export function WaitingTime({ since }: { since: number }): ReactElement {
  const elapsed = useElapsed(since, 1_000);
  const seconds = String(Math.floor(elapsed / 1_000) % 60).padStart(2, '0');
  return (
    <time onPointerEnter={titled('Waiting since ', since)}>
      {elapsed < HOUR ? `${Math.floor(elapsed / MINUTE)}:${seconds}` : roughly(elapsed)}
    </time>
  );
}

export const dateAndTime = (at: number): string =>
  new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

export function TimeAgo({ at }: { at: number }): ReactElement {
  return <time onPointerEnter={titled('', at)}>{roughly(useElapsed(at, MINUTE))}</time>;
}
