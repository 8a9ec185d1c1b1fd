import { useEffect } from 'react';
import { actionFor } from '../../shared/features/preferences/shortcuts';
import { desktop } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { appAction } from '../palette/app-actions';
import { useIsDialogOpen } from '../ui/Dialog';
import { attempt } from '../ui/Toasts';
import { isShortcut, shortcutKey } from '../ui/shortcuts';

/** Runs the actions that keys and the native menu ask for, unless a dialog is open. */
export function useShortcuts(): void {
  const covered = useIsDialogOpen();
  useEffect(() => {
    if (covered) return;
    function onKeyDown(event: KeyboardEvent): void {
      const id = isShortcut(event) && actionFor(shortcutKey(event), useCockpit.getState().preferences.shortcuts);
      if (!id) return;
      event.preventDefault();
      event.stopPropagation();
      attempt(appAction(id).run);
    }
    // Captured, so that a terminal never sees the key.
    addEventListener('keydown', onKeyDown, true);
    const leaveMenu = desktop?.onAction((id) => attempt(appAction(id).run));
    return () => {
      removeEventListener('keydown', onKeyDown, true);
      leaveMenu?.();
    };
  }, [covered]);
}
