import { create } from 'zustand';
import { inboxOf, rankOf } from '../../../shared/features/inbox/items';
import { isOutcomeKind, type InboxItem, type InboxKind } from '../../../shared/features/inbox/model';
import { useReplica, type Replica } from '../../data';
import { isWatched } from '../stage/store';

// Long enough to read what became of a card.
const LINGER_MS = 1_200;

export interface Entry extends InboxItem {
  /** When it stopped waiting; null while it waits. */
  doneAt: number | null;
}

interface InboxState {
  entries: Entry[];
  pointerInside: boolean;
  /** The only workspace whose cards show, or null for all. */
  workspaceId: string | null;
}

/**
 * The most pressing cards come first. While the pointer is over the list, a new one goes last and a finished one keeps
 * its place, so that no other card's button slides under a click.
 */
export const useInbox = create<InboxState>(() => ({ entries: [], pointerInside: false, workspaceId: null }));

export const waitingEntries = (): Entry[] => useInbox.getState().entries.filter(({ doneAt }) => doneAt === null);

/** Those that are counted and announced. */
export const unmuted = (entries: Entry[], muted: InboxKind[]): Entry[] =>
  entries.filter(({ kind, doneAt }) => doneAt === null && !muted.includes(kind));

export function useWaitingCount(): number {
  const muted = useReplica(({ preferences }) => preferences.muted);
  return useInbox(({ entries }) => unmuted(entries, muted).length);
}

/** The outcome of work that the operator is watching is about to be marked as read, and gets no card meanwhile. */
function waitingIn({ sessions, approvals, tasks, outcomes, pullRequests }: Replica): Entry[] {
  return inboxOf({
    sessions: Object.values(sessions),
    approvals: Object.values(approvals),
    tasks: Object.values(tasks),
    pullRequests: Object.values(pullRequests),
    outcomes: Object.values(outcomes).filter(({ id, sessionId }) => hasCard(id) || !isWatched(sessionId)),
  }).map((item) => ({ ...item, doneAt: null }));
}

const hasCard = (id: string): boolean => useInbox.getState().entries.some((entry) => entry.id === id);

/** A session's dialog may turn into a request, and its outcome into another. The earlier card then goes at once. */
function isSuperseded({ kind, sessionId }: Entry, waiting: Entry[], arrived: Entry[]): boolean {
  // The request arrives one event before the dialog leaves. It goes last, so under the pointer the dialog keeps its place.
  if (kind === 'dialog')
    return !useInbox.getState().pointerInside && waiting.some((next) => next.sessionId === sessionId && next.blocks);
  return isOutcomeKind(kind) && arrived.some((next) => next.sessionId === sessionId && isOutcomeKind(next.kind));
}

/** A reply can still be sent when its card no longer waits, so the card stays while one is being typed. */
const isTypedIn = ({ key }: Entry): boolean =>
  document.activeElement?.matches(`.outcome[data-id="${CSS.escape(key)}"] textarea`) ?? false;

let sweepTimer: number | undefined;

function update(): void {
  const { entries: before, pointerInside, workspaceId } = useInbox.getState();
  const waiting = waitingIn(useReplica.getState());

  const now = performance.now();
  const arrived = waiting.filter(({ key }) => !before.some((entry) => entry.key === key));
  const kept = before
    .map((entry) => waiting.find(({ key }) => key === entry.key) ?? { ...entry, doneAt: entry.doneAt ?? now })
    .filter((entry) => entry.doneAt === null || isTypedIn(entry) || !isSuperseded(entry, waiting, arrived))
    .filter((entry, index, all) => {
      const { doneAt } = entry;
      // With nothing below it, a card moves no other by leaving.
      const holdsPlace = pointerInside && all.slice(index).some((each) => each.doneAt === null);
      return doneAt === null || holdsPlace || isTypedIn(entry) || now - doneAt < LINGER_MS;
    });
  const entries = [...kept, ...arrived];
  if (!pointerInside) entries.sort((a, b) => rankOf(a) - rankOf(b));
  if (JSON.stringify(entries) !== JSON.stringify(before)) useInbox.setState({ entries });

  if (workspaceId !== null && !useReplica.getState().workspaces[workspaceId]) filterBy(null);
  clearTimeout(sweepTimer);
  if (entries.some(({ doneAt }) => doneAt !== null && now - doneAt < LINGER_MS))
    sweepTimer = setTimeout(update, LINGER_MS / 4);
}

function setPointerInside(pointerInside: boolean): void {
  if (pointerInside === useInbox.getState().pointerInside) return;
  useInbox.setState({ pointerInside });
  update();
}

export const filterBy = (workspaceId: string | null): void => useInbox.setState({ workspaceId });

useReplica.subscribe(update);
// The pointer is followed where it arrives: leaving a button that has just been removed raises no event.
addEventListener('pointerover', ({ target }) => {
  // A card's menu opens outside the list.
  if (target instanceof Element && !target.closest('[role="menu"]'))
    setPointerInside(target.closest('.inbox-list') !== null);
});
document.documentElement.addEventListener('pointerleave', () => setPointerInside(false));
addEventListener(
  'focusout',
  () => useInbox.getState().entries.some(({ doneAt }) => doneAt !== null) && setTimeout(update),
);
