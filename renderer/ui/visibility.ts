import { useSyncExternalStore } from 'react';

function subscribe(onChange: () => void): () => void {
  document.addEventListener('visibilitychange', onChange);
  return () => document.removeEventListener('visibilitychange', onChange);
}

/** False while the window is in the tray or minimised, or the tab is behind another. */
export const useIsWindowVisible = (): boolean => useSyncExternalStore(subscribe, () => !document.hidden);
