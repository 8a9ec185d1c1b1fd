import type { ReactElement } from 'react';
import { attempt } from './Toasts';
import type { Action } from './action';
import { useShortcutLabel } from './shortcuts';

export function IconButton({ label, icon: Icon, id, run }: Action): ReactElement {
  const shortcut = useShortcutLabel(id);
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className="icon-button" aria-label={label} title={title} onClick={() => attempt(run)}>
      <Icon />
    </button>
  );
}
