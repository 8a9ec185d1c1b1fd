import { useRef } from 'react';
import { useIsStable } from '../../app';

/** False for a moment after a dialog opens, so that the second half of a double click cannot confirm it unread. */
export function useHasSettled(): boolean {
  // A dialog's own elements are not there at its first render, and it does not move.
  return useIsStable(useRef(document.body));
}
