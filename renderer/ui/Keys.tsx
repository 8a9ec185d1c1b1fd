import type { ReactElement } from 'react';
import type { ActionId } from '../../shared/features/preferences/actions';
import { useShortcutLabel } from './shortcuts';

/** An action's shortcut, if it has one. */
export function Keys({ id, className }: { id: ActionId | undefined; className?: string }): ReactElement | null {
  const label = useShortcutLabel(id);
  return label ? <kbd className={className}>{label}</kbd> : null;
}
