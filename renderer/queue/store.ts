import { create } from 'zustand';
import type { Approval } from '../../shared/features/approvals/model';
import { needIdOf } from '../../shared/features/tasks/state';
import { useCockpit, type Replica } from '../cockpit/store';

// Long enough to read what became of a card.
const LINGER_MS = 1_200;

/** A card: a request by its id, a session's terminal dialog by the session's id, or what a task needs. */
export interface Entry {
  kind: 'request' | 'dialog' | 'task';
  id: string;
  /** Empty for a task that has no session. */
  sessionId: string;
  taskId?: string;
  /** When it stopped waiting; null while it waits. */
  doneAt: number | null;
}

interface QueueState {
  entries: Entry[];
  pointerInside: boolean;
  /** The only workspace whose cards show, or null for all. */
  workspaceId: string | null;
  /** As they were when selected, so that each is decided by the fingerprint that the operator saw. */
  selected: Approval[];
}

/**
 * Cards in the order they appeared. A finished one keeps its place for a moment, and for as long as the pointer is
 * over the list, so that no other card's button slides under a second click.
 */
export const useQueue = create<QueueState>(() => ({
  entries: [],
  pointerInside: false,
  workspaceId: null,
  selected: [],
}));

export const useWaitingCount = (): number =>
  useQueue(({ entries }) => entries.filter((entry) => entry.doneAt === null).length);

function waitingNow({ approvals, sessions, tasks }: Replica): Entry[] {
  const requests = Object.values(approvals).filter(({ state, setAside }) => state === 'pending' && !setAside);
  const dialogs = Object.values(sessions).filter(({ dialog }) => dialog !== null);
  return [
    ...requests.map(({ id, sessionId, createdAt }) => ({ kind: 'request' as const, id, sessionId, since: createdAt })),
    ...dialogs.map(({ id, waitingSince }) => ({
      kind: 'dialog' as const,
      id,
      sessionId: id,
      since: waitingSince ?? 0,
    })),
    ...Object.values(tasks).flatMap((task) => {
      const id = needIdOf(task);
      return id
        ? {
            kind: 'task' as const,
            id,
            sessionId: task.attempt?.sessionId ?? '',
            taskId: task.id,
            since: task.updatedAt,
          }
        : [];
    }),
  ]
    .sort((a, b) => a.since - b.since)
    .map((entry) => ({ ...entry, doneAt: null }));
}

let sweepTimer: number | undefined;

function update(): void {
  const { entries: before, pointerInside, selected, workspaceId } = useQueue.getState();
  const waiting = waitingNow(useCockpit.getState());
  const { approvals } = useCockpit.getState();
  const now = performance.now();
  const kept = before
    // A dialog that has become a request that can be answered here.
    .filter(
      ({ kind, id }) =>
        kind !== 'dialog' || !waiting.some((entry) => entry.sessionId === id && approvals[entry.id]?.kind === 'trust'),
    )
    .map((entry) => ({ ...entry, doneAt: waiting.some(({ id }) => id === entry.id) ? null : (entry.doneAt ?? now) }))
    .filter(({ doneAt }, index, all) => {
      // With nothing below it, a card moves no other by leaving.
      const holdsPlace = pointerInside && all.slice(index).some((entry) => entry.doneAt === null);
      return doneAt === null || holdsPlace || now - doneAt < LINGER_MS;
    });
  const entries = [...kept, ...waiting.filter(({ id }) => !before.some((entry) => entry.id === id))];
  if (JSON.stringify(entries) !== JSON.stringify(before)) useQueue.setState({ entries });
  for (const approval of selected) if (!waiting.some(({ id }) => id === approval.id)) select(approval, false);
  if (workspaceId !== null && !useCockpit.getState().workspaces[workspaceId]) filterBy(null);
  clearTimeout(sweepTimer);
  if (entries.some(({ doneAt }) => doneAt !== null && now - doneAt < LINGER_MS))
    sweepTimer = setTimeout(update, LINGER_MS / 4);
}

export function setPointerInside(pointerInside: boolean): void {
  useQueue.setState({ pointerInside });
  update();
}

/** The selection goes, so that no card is decided unseen. */
export const filterBy = (workspaceId: string | null): void => useQueue.setState({ workspaceId, selected: [] });

export function select(approval: Approval, isSelected: boolean): void {
  const others = useQueue.getState().selected.filter(({ id }) => id !== approval.id);
  useQueue.setState({ selected: isSelected ? [...others, approval] : others });
}

useCockpit.subscribe(update);
