import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Decision } from '../../shared/features/approvals/model';
import { oneLine } from '../../shared/lib/text';
import { toFailure } from '../../shared/protocol/errors';
import { cockpit } from '../cockpit/connection';
import { IconButton } from '../ui/IconButton';
import { showToast } from '../ui/Toasts';
import { useQueue } from './store';

const clearSelection = (): void => useQueue.setState({ selected: [] });

/** Each is a decision of its own, so one that fails does not hold up the others. */
export function decideSelected(decision: Decision): void {
  for (const { id, fingerprint, summary } of useQueue.getState().selected) {
    cockpit
      .call(`approval.${decision}`, { id, fingerprint })
      .catch((error: unknown) => showToast('error', `${oneLine(summary, 60)}: ${toFailure(error).message}`));
  }
  clearSelection();
}

export function SelectionBar(): ReactElement | null {
  const count = useQueue((state) => state.selected.length);
  if (count === 0) return null;
  return (
    <div className="selection-bar" role="toolbar" aria-label="Selected requests">
      <button className="button primary" title="Shift+A on a card" onClick={() => decideSelected('allow')}>
        Allow {count}
      </button>
      <button className="button" title="Shift+D on a card" onClick={() => decideSelected('deny')}>
        Deny {count}
      </button>
      <span className="push-right" />
      <IconButton label="Clear the selection" icon={X} run={clearSelection} />
    </div>
  );
}
