import type { LucideIcon } from 'lucide-react';

/** Something the operator can do. Menus, buttons, shortcuts and the palette all draw on these. */
export interface Action {
  label: string;
  icon: LucideIcon;
  shortcut?: string;
  /** A key, which works without a modifier where it is offered. */
  letter?: string;
  run: () => unknown;
}
