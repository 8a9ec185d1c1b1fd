import { useMemo } from 'react';
import type { Preferences } from '../../shared/features/preferences/model';
import { THEMES, type TerminalTheme } from '../ui/terminal/themes';
import { useReplica } from './replica';
import { useTheme } from './theme';

export const TERMINAL_FONT = '"JetBrains Mono Variable", "Wheelhouse Symbols", ui-monospace, monospace';

export interface Appearance extends Pick<Preferences, 'fontFamily' | 'fontSize' | 'renderer'> {
  theme: TerminalTheme;
}

/** Parses comma-separated font names, quoted or not. The bundled font is the fallback. */
function fontStack(chosen: string): string {
  const names = chosen.split(',').map((name) => name.replace(/[^\p{L}\p{N} ._+-]/gu, '').trim());
  return [...names.filter(Boolean).map((name) => `"${name}"`), TERMINAL_FONT].join(', ');
}

export function useAppearance(): Appearance {
  const windowTheme = useTheme();
  const theme = useReplica(
    ({ preferences: { terminalTheme } }) => THEMES[terminalTheme === 'window' ? windowTheme : terminalTheme],
  );
  const fontFamily = useReplica(({ preferences }) => fontStack(preferences.fontFamily));
  const fontSize = useReplica(({ preferences }) => preferences.fontSize);
  const renderer = useReplica(({ preferences }) => preferences.renderer);
  return useMemo(() => ({ theme, fontFamily, fontSize, renderer }), [theme, fontFamily, fontSize, renderer]);
}
