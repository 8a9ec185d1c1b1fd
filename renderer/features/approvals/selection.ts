import { create } from 'zustand';
import type { Approval, Decision } from '../../../shared/features/approvals/model';
import { oneLine } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { useInbox, waitingEntries } from '../../app';
import { cockpit } from '../../data';
import { showToast } from '../../ui';

/** Requests as they were when selected, so that each is decided by the fingerprint that the operator saw. */
export const useSelection = create<Approval[]>(() => []);

export const clearSelection = (): void => useSelection.setState([], true);

export function select(approval: Approval, isSelected: boolean): void {
  const others = useSelection.getState().filter(({ id }) => id !== approval.id);
  useSelection.setState(isSelected ? [...others, approval] : others, true);
}

/** Deselects what no longer waits, and everything when the filter changes, so that no card is decided unseen. */
export const pruneSelection = (): (() => void) =>
  useInbox.subscribe(({ workspaceId }, before) => {
    if (workspaceId !== before.workspaceId) return clearSelection();
    for (const approval of useSelection.getState())
      if (!waitingEntries().some(({ id }) => id === approval.id)) select(approval, false);
  });

/** Decides each request separately, so that one failure does not block the rest. */
export function decideSelected(decision: Decision): void {
  for (const { id, fingerprint, summary } of useSelection.getState()) {
    cockpit
      .call(`approval.${decision}`, { id, fingerprint })
      .catch((error: unknown) => showToast('error', `${oneLine(summary, 60)}: ${toFailure(error).message}`));
  }
  clearSelection();
}
