import { standingOf } from '../../shared/features/tasks/state';
import { oneLine, revealInvisible } from '../../shared/lib/text';
import { desktop } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { chime } from './chime';
import { focusCard } from './focus';
import { useQueue, type Entry } from './store';

// Arrivals within this time make one announcement, and one that is settled within it makes none.
const GATHER_MS = 700;
const QUIET_MS = 5_000;
const LISTED = 3;

/** Safari on a phone or a tablet has no notifications at all. */
export const notificationPermission = (): NotificationPermission =>
  'Notification' in window ? Notification.permission : 'denied';

const waitingNow = (): Entry[] => useQueue.getState().entries.filter(({ doneAt }) => doneAt === null);

/** A session can show one dialog after another. */
const keyOf = ({ kind, id }: Entry): string =>
  kind !== 'dialog' ? id : `${id} ${useCockpit.getState().sessions[id]?.waitingSince}`;

/** Linux notifications read markup, so its two signs become look-alikes. */
const asText = (text: string, limit: number): string =>
  oneLine(revealInvisible(text), limit).replaceAll('<', '‹').replaceAll('&', '＆');

function notify(first: Entry, entries: Entry[]): Notification {
  const { sessions, approvals, tasks } = useCockpit.getState();
  const who = ({ sessionId, taskId = '' }: Entry): string =>
    asText((tasks[taskId] ?? sessions[sessionId])?.title ?? '', 40);
  const what = ({ id, taskId = '' }: Entry): string =>
    tasks[taskId] ? standingOf(tasks[taskId]).word : asText(approvals[id]?.summary ?? sessions[id]?.reason ?? '', 100);
  const [title, body] =
    entries.length === 1
      ? [`${who(first)} needs you`, what(first)]
      : [
          `${entries.length} requests are waiting`,
          entries
            .slice(0, LISTED)
            .map((entry) => `${who(entry)}: ${what(entry)}`)
            .join('\n'),
        ];
  const notification = new Notification(title, { body, silent: true });
  notification.onclick = () => {
    if (desktop) desktop.showWindow();
    else window.focus();
    const stillWaiting = waitingNow().find(({ id }) => entries.some((entry) => entry.id === id));
    focusCard((stillWaiting ?? first).id);
  };
  return notification;
}

/** Announces each card once, in one notification that is replaced as more arrive and goes when they are settled. */
export function announceArrivals(): () => void {
  const known = new Set(Object.keys(useCockpit.getState().approvals).concat(waitingNow().map(keyOf)));
  let shown: { notification: Notification; keys: string[] } | null = null;
  let timer: number | undefined;
  let announcedAt = -Infinity;

  function takeDown(): void {
    shown?.notification.close();
    shown = null;
  }

  function announce(): void {
    timer = undefined;
    const entries = waitingNow().filter((entry) => !known.has(keyOf(entry)) || shown?.keys.includes(keyOf(entry)));
    const keys = entries.map(keyOf);
    if (!entries[0] || keys.every((key) => known.has(key))) return;
    for (const key of keys) known.add(key);
    announcedAt = performance.now();
    const { sound, notifications } = useCockpit.getState().preferences;
    if (sound) chime();
    takeDown();
    if (notifications && !document.hasFocus() && notificationPermission() === 'granted')
      shown = { notification: notify(entries[0], entries), keys };
  }

  const unsubscribe = useQueue.subscribe(() => {
    const keys = waitingNow().map(keyOf);
    if (!shown?.keys.some((key) => keys.includes(key))) takeDown();
    if (keys.some((key) => !known.has(key)))
      timer ??= setTimeout(announce, Math.max(GATHER_MS, announcedAt + QUIET_MS - performance.now()));
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
    takeDown();
  };
}
