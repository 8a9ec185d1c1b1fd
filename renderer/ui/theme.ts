import { useLayoutEffect, useSyncExternalStore } from 'react';
import { useCockpit } from '../cockpit/store';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function subscribe(onChange: () => void): () => void {
  systemIsDark.addEventListener('change', onChange);
  return () => systemIsDark.removeEventListener('change', onChange);
}

export type Theme = 'light' | 'dark';

export function useTheme(): Theme {
  const chosen = useCockpit((state) => state.preferences.theme);
  const dark = useSyncExternalStore(subscribe, () => systemIsDark.matches);
  return chosen !== 'system' ? chosen : dark ? 'dark' : 'light';
}

export function useApplyTheme(): void {
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
}
