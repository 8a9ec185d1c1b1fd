import type { ReactElement } from 'react';
import type { Action } from './action';
import { useShortcutLabel } from './shortcuts';
import { attempt } from './Toasts';

export function IconButton({ label, icon: Icon, id, run }: Action): ReactElement {
  const shortcut = useShortcutLabel(id);
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className="icon-button" aria-label={label} title={title} onClick={() => attempt(run)}>
      <Icon />
    </button>
  );
}
