import { Menu } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import { desktop } from '../../data';
import { IS_MAC } from '../../ui';

function open({ currentTarget }: MouseEvent): void {
  const { left, bottom } = currentTarget.getBoundingClientRect();
  desktop?.showMenu({ x: Math.round(left), y: Math.round(bottom) });
}

/** Stands in for the menu bar, which only macOS has. */
export function AppMenuButton(): ReactElement | null {
  if (!desktop || IS_MAC) return null;
  return (
    <button type="button" className="icon-button" aria-label="Menu" aria-haspopup="menu" title="Menu" onClick={open}>
      <Menu />
    </button>
  );
}
