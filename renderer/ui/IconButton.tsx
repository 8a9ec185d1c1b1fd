import type { ReactElement } from 'react';
import type { Action } from './action';
import { shortcutLabel } from './shortcuts';
import { attempt } from './Toasts';

export function IconButton({ label, icon: Icon, shortcut, run }: Action): ReactElement {
  const title = shortcut ? `${label} (${shortcutLabel(shortcut)})` : label;
  return (
    <button type="button" className="icon-button" aria-label={label} title={title} onClick={() => attempt(run)}>
      <Icon />
    </button>
  );
}
