import type { ReactElement, ReactNode } from 'react';
import { attempt } from './Toasts';
import type { Action } from './action';

export function IconButton({ label, icon: Icon, shortcut, run }: Action): ReactElement {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className="icon-button" aria-label={label} title={title} onClick={() => attempt(run)}>
      <Icon />
    </button>
  );
}

interface ButtonProps {
  look?: 'primary' | 'quiet';
  run: () => unknown;
  children: ReactNode;
}

/** A failure of `run` shows as a toast. To show it in place, see `useWork`. */
export function Button({ look, run, children }: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button ${look ?? ''}`} onClick={() => attempt(run)}>
      {children}
    </button>
  );
}
