import { useCallback, type PointerEvent, type ReactElement } from 'react';
import { keepTicking, type Reading } from './ticker';
import './time.css';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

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

const ago =
  (at: number): Reading =>
  (now) => ({ text: roughly(now - at), stepMs: MINUTE });

const waited =
  (since: number): Reading =>
  (now) => {
    const elapsed = Math.max(0, now - since);
    if (elapsed >= MINUTE) return ago(since)(now);
    return { text: `0:${String(Math.floor(elapsed / 1_000)).padStart(2, '0')}`, stepMs: 1_000 };
  };

/** How long something has waited, to the second only for its first minute: a frame a second takes 1 to 2% of a core. */
export function WaitingTime({ since }: { since: number }): ReactElement {
  const label = useCallback((element: HTMLTimeElement) => keepTicking(element, waited(since)), [since]);
  return <time ref={label} className="waiting-time" onPointerEnter={titled('Waiting since ', since)} />;
}

export const dateAndTime = (at: number): string =>
  new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

export function TimeAgo({ at }: { at: number }): ReactElement {
  const label = useCallback((element: HTMLTimeElement) => keepTicking(element, ago(at)), [at]);
  return <time ref={label} onPointerEnter={titled('', at)} />;
}
