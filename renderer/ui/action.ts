import type { LucideIcon } from 'lucide-react';
import type { ActionId } from '../../shared/features/preferences/actions';

/** Something the operator can do. Menus, buttons, shortcuts and the palette all draw on these. */
export interface Action {
  label: string;
  icon: LucideIcon;
  /** For one that works anywhere in the window, and so can have a shortcut. */
  id?: ActionId;
  /** A key, which works without a modifier where it is offered. */
  letter?: string;
  /** Other words that find it in the palette. */
  keywords?: string;
  run: () => unknown;
}
