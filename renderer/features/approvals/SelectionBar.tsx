import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from '../../ui';
import { clearSelection, decideSelected, useSelection } from './selection';

export function SelectionBar(): ReactElement | null {
  const count = useSelection((selected) => selected.length);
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
