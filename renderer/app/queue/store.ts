import { create } from 'zustand';
import { useReplica, type Replica } from '../../data';
import type { CardKind, QueueItem } from '../registry/feature';
import { registry } from '../registry/registry';

// Long enough to read what became of a card.
const LINGER_MS = 1_200;

export interface Entry extends QueueItem {
  kind: CardKind;
  /** When it stopped waiting; null while it waits. */
  doneAt: number | null;
}

interface QueueState {
  entries: Entry[];
  pointerInside: boolean;
  /** The only workspace whose cards show, or null for all. */
  workspaceId: string | null;
}

/**
 * Cards in the order they appeared. A finished one keeps its place for a moment, and for as long as the pointer is
 * over the list, so that no other card's button slides under a second click.
 */
export const useQueue = create<QueueState>(() => ({ entries: [], pointerInside: false, workspaceId: null }));

export const useWaitingCount = (): number =>
  useQueue(({ entries }) => entries.filter((entry) => entry.doneAt === null).length);

export const waitingEntries = (): Entry[] => useQueue.getState().entries.filter(({ doneAt }) => doneAt === null);

const waitingIn = (replica: Replica): Entry[] =>
  registry()
    .features.flatMap(({ cards = [] }) => cards)
    .flatMap((kind) => kind.waiting(replica).map((item) => ({ ...item, kind, doneAt: null })))
    .sort((a, b) => a.since - b.since);

let sweepTimer: number | undefined;

function update(): void {
  const { entries: before, pointerInside, workspaceId } = useQueue.getState();
  const waiting = waitingIn(useReplica.getState());

  const now = performance.now();
  const kept = before
    .filter(({ id }) => !waiting.some(({ replaces }) => replaces === id))
    .map((entry) => waiting.find(({ id }) => id === entry.id) ?? { ...entry, doneAt: entry.doneAt ?? now })
    .filter(({ doneAt }, index, all) => {
      // With nothing below it, a card moves no other by leaving.
      const holdsPlace = pointerInside && all.slice(index).some((entry) => entry.doneAt === null);
      return doneAt === null || holdsPlace || now - doneAt < LINGER_MS;
    });
  const entries = [...kept, ...waiting.filter(({ id }) => !before.some((entry) => entry.id === id))];
  if (JSON.stringify(entries) !== JSON.stringify(before)) useQueue.setState({ entries });

  if (workspaceId !== null && !useReplica.getState().workspaces[workspaceId]) filterBy(null);
  clearTimeout(sweepTimer);
  if (entries.some(({ doneAt }) => doneAt !== null && now - doneAt < LINGER_MS))
    sweepTimer = setTimeout(update, LINGER_MS / 4);
}

export function setPointerInside(pointerInside: boolean): void {
  useQueue.setState({ pointerInside });
  update();
}

export const filterBy = (workspaceId: string | null): void => useQueue.setState({ workspaceId });

useReplica.subscribe(update);
