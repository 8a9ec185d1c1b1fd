import { useEffect } from 'react';
import { actionFor } from '../../../shared/features/preferences/shortcuts';
import { showSession } from '../../app';
import { useReplica } from '../../data';
import { IS_MAC, useIsDialogOpen } from '../../ui';
import { numberedSession, setAiming } from './rail-store';

// Longer than the modifier is down in any other shortcut.
const HINT_DELAY_MS = 300;

// Not Ctrl+Shift, with which 2 and 6 are control characters.
const MODIFIER = IS_MAC ? 'Meta' : 'Alt';

const holdsOnlyModifier = ({ metaKey, altKey, ctrlKey, shiftKey }: KeyboardEvent): boolean =>
  !ctrlKey && !shiftKey && metaKey === IS_MAC && altKey !== IS_MAC;

/** Opens the rail's first nine rows by number, and shows the numbers while the modifier is held. */
export function NumberKeys(): null {
  const isDialogOpen = useIsDialogOpen();
  useEffect(() => {
    if (isDialogOpen) return;
    let timer: number | undefined;
    function hideNumbers(): void {
      clearTimeout(timer);
      setAiming({ showsNumbers: false });
    }
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key === MODIFIER && event.repeat) return;
      clearTimeout(timer);
      if (!holdsOnlyModifier(event)) return;
      if (event.key === MODIFIER) timer = setTimeout(() => setAiming({ showsNumbers: true }), HINT_DELAY_MS);
      // By its place, since some layouts have their digits on Shift.
      const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
      // On macOS the operator may have given the same keys to an action.
      if (!digit || (IS_MAC && actionFor(digit, useReplica.getState().preferences.shortcuts))) return;
      event.preventDefault();
      event.stopPropagation();
      const session = numberedSession(Number(digit));
      if (session) showSession(session.id);
    }
    const listening = new AbortController();
    const { signal } = listening;
    // Captured, so that a terminal never sees the key.
    addEventListener('keydown', onKeyDown, { capture: true, signal });
    addEventListener('keyup', ({ key }) => key === MODIFIER && hideNumbers(), { capture: true, signal });
    addEventListener('blur', hideNumbers, { signal });
    return () => {
      listening.abort();
      hideNumbers();
    };
  }, [isDialogOpen]);
  return null;
}
