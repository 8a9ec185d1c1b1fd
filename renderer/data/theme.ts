import { useLayoutEffect } from 'react';
import { create } from 'zustand';
import { useReplica } from './replica';

const DARK = matchMedia('(prefers-color-scheme: dark)');

// Kept here, because Chromium sends no event for a change that a render has already read from the query.
const useSystemIsDark = create<boolean>(() => DARK.matches);
DARK.addEventListener('change', ({ matches }) => useSystemIsDark.setState(matches, true));

export type Theme = 'light' | 'dark';

export function useTheme(): Theme {
  const chosen = useReplica((state) => state.preferences.theme);
  const dark = useSystemIsDark();
  return chosen !== 'system' ? chosen : dark ? 'dark' : 'light';
}

export function useApplyTheme(): void {
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
}
