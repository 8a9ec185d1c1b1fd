import { useEffect } from 'react';
import { actionFor } from '../../../shared/features/preferences/shortcuts';
import { desktop, useReplica } from '../../data';
import { isShortcut, shortcutKey, useIsDialogOpen } from '../../ui';
import { runAction } from '../registry/actions';

/** Runs the actions that keys and the native menu ask for, unless a dialog is open. */
export function useShortcuts(): void {
  const isDialogOpen = useIsDialogOpen();
  useEffect(() => {
    if (isDialogOpen) return;
    function onKeyDown(event: KeyboardEvent): void {
      const id = isShortcut(event) && actionFor(shortcutKey(event), useReplica.getState().preferences.shortcuts);
      if (!id) return;
      event.preventDefault();
      event.stopPropagation();
      runAction(id);
    }
    // Captured, so that a terminal never sees the key.
    addEventListener('keydown', onKeyDown, true);
    const leaveMenu = desktop?.onAction(runAction);
    return () => {
      removeEventListener('keydown', onKeyDown, true);
      leaveMenu?.();
    };
  }, [isDialogOpen]);
}
