import type { MouseEvent, ReactElement, ReactNode } from 'react';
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

/** A double click is one wish. Its second half would act twice, or on whichever button has taken the place. */
export const oncePerClick =
  (run: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) run();
  };

interface ButtonProps {
  look?: 'primary' | 'quiet';
  run: () => unknown;
  children: ReactNode;
}

/** A failure of `run` shows as a toast. To show it in place, see `useWork`. */
export function Button({ look, run, children }: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button ${look ?? ''}`} onClick={oncePerClick(() => attempt(run))}>
      {children}
    </button>
  );
}
