import { countInWords } from '../../../shared/features/inbox/items';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { desktop, useReplica } from '../../data';
import { chime } from './chime';
import { focusCard } from './focus';
import { unmuted, useInbox, waitingEntries, type Entry } from './store';

// Arrivals within this time make one announcement, and one that is settled within it makes none.
const GATHER_MS = 700;
const QUIET_MS = 5_000;
const LISTED = 3;

/** Safari on a phone or a tablet has no notifications at all. */
export const notificationPermission = (): NotificationPermission =>
  'Notification' in window ? Notification.permission : 'denied';

const keyOf = ({ key }: Entry): string => key;

const toAnnounce = (): Entry[] => unmuted(waitingEntries(), useReplica.getState().preferences.muted);

/** Linux notifications read markup, so its two signs become look-alikes. */
const asText = (text: string, limit: number): string =>
  oneLine(revealInvisible(text), limit).replaceAll('<', '‹').replaceAll('&', '＆');

function notify(first: Entry, entries: Entry[]): Notification {
  const who = ({ title }: Entry): string => asText(title, 40);
  const what = ({ summary }: Entry): string => asText(summary, 100);
  const [title, body] =
    entries.length === 1
      ? [first.kind === 'finished' ? who(first) : `${who(first)} needs you`, what(first)]
      : [
          countInWords(entries),
          entries
            .slice(0, LISTED)
            .map((entry) => `${who(entry)}: ${what(entry)}`)
            .join('\n'),
        ];
  const notification = new Notification(title, { body, silent: true });
  notification.onclick = () => {
    if (desktop) desktop.showWindow();
    else window.focus();
    const stillWaiting = waitingEntries().find(({ key }) => entries.some((entry) => entry.key === key));
    focusCard((stillWaiting ?? first).key);
  };
  return notification;
}

/** Announces each card once, in one notification that is replaced as more arrive and goes when they are settled. */
export function announceArrivals(): () => void {
  const known = new Set(Object.keys(useReplica.getState().approvals).concat(waitingEntries().map(keyOf)));
  let shown: { notification: Notification; keys: string[] } | null = null;
  let timer: number | undefined;
  let announcedAt = -Infinity;

  function takeDown(): void {
    shown?.notification.close();
    shown = null;
  }

  function announce(): void {
    timer = undefined;
    const entries = toAnnounce().filter((entry) => !known.has(keyOf(entry)) || shown?.keys.includes(keyOf(entry)));
    const keys = entries.map(keyOf);
    if (!entries[0] || keys.every((key) => known.has(key))) return;
    for (const key of keys) known.add(key);
    announcedAt = performance.now();
    const { sound, notifications } = useReplica.getState().preferences;
    if (sound) chime();
    takeDown();
    if (!notifications || document.hasFocus()) return;
    // macOS drops the notifications of an app whose signature it dislikes, and still reports them as granted.
    desktop?.bounceDock();
    if (notificationPermission() === 'granted') shown = { notification: notify(entries[0], entries), keys };
  }

  const unsubscribe = useInbox.subscribe(() => {
    const keys = toAnnounce().map(keyOf);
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
