import type { LucideIcon } from 'lucide-react';

/** Something the operator can do. Menus, buttons, shortcuts and the palette are built from these. */
export interface Action {
  label: string;
  icon: LucideIcon;
  /** The label of its shortcut, if it has one. */
  shortcut?: string;
  /** A key, which works without a modifier where it is offered. */
  letter?: string;
  /** Other words that find it in the palette. */
  keywords?: string;
  run: () => unknown;
}
