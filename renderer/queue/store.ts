import { create } from 'zustand';
import { type Replica, useCockpit } from '../cockpit/store';

// Long enough to read what became of a card.
const LINGER_MS = 1_200;

/** A card: a request by its id, or a session's terminal dialog by the session's id. */
export interface Entry {
  kind: 'request' | 'dialog';
  id: string;
  /** When it stopped waiting; null while it waits. */
  doneAt: number | null;
}

/**
 * Cards in the order they appeared. A finished one keeps its place for a moment, and for as long as the pointer is
 * over the list, so that no other card's button slides under a second click.
 */
export const useQueue = create<{ entries: Entry[]; pointerInside: boolean }>(() => ({
  entries: [],
  pointerInside: false,
}));

export const useWaitingCount = (): number =>
  useQueue(({ entries }) => entries.filter((entry) => entry.doneAt === null).length);

function waitingNow({ approvals, sessions }: Replica): Entry[] {
  const requests = Object.values(approvals).filter(({ state }) => state === 'pending');
  const dialogs = Object.values(sessions).filter(({ dialog }) => dialog !== null);
  return [
    ...requests.map(({ id, createdAt }) => ({ kind: 'request' as const, id, since: createdAt })),
    ...dialogs.map(({ id, waitingSince }) => ({ kind: 'dialog' as const, id, since: waitingSince ?? 0 })),
  ]
    .sort((a, b) => a.since - b.since)
    .map(({ kind, id }) => ({ kind, id, doneAt: null }));
}

let sweepTimer: number | undefined;

function update(): void {
  const { entries: before, pointerInside } = useQueue.getState();
  const waiting = waitingNow(useCockpit.getState());
  const now = performance.now();
  const kept = before
    .map((entry) => ({ ...entry, doneAt: waiting.some(({ id }) => id === entry.id) ? null : (entry.doneAt ?? now) }))
    .filter(({ doneAt }, index, all) => {
      // With nothing below it, a card moves no other by leaving.
      const holdsPlace = pointerInside && all.slice(index).some((entry) => entry.doneAt === null);
      return doneAt === null || holdsPlace || now - doneAt < LINGER_MS;
    });
  const entries = [...kept, ...waiting.filter(({ id }) => !before.some((entry) => entry.id === id))];
  if (JSON.stringify(entries) !== JSON.stringify(before)) useQueue.setState({ entries });
  clearTimeout(sweepTimer);
  if (entries.some(({ doneAt }) => doneAt !== null && now - doneAt < LINGER_MS))
    sweepTimer = setTimeout(update, LINGER_MS / 4);
}

export function setPointerInside(pointerInside: boolean): void {
  useQueue.setState({ pointerInside });
  update();
}

useCockpit.subscribe(update);
