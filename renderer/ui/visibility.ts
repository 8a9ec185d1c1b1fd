import { useEffect, useSyncExternalStore } from 'react';

function subscribe(onChange: () => void): () => void {
  document.addEventListener('visibilitychange', onChange);
  return () => document.removeEventListener('visibilitychange', onChange);
}

/** False while the window is in the tray or minimised, or the tab is behind another. */
export const useIsWindowVisible = (): boolean => useSyncExternalStore(subscribe, () => !document.hidden);

export function useOnWindowFocus(run: () => unknown): void {
  useEffect(() => {
    const onFocus = (): void => void run();
    addEventListener('focus', onFocus);
    return () => removeEventListener('focus', onFocus);
  }, [run]);
}
