import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { FONT_SIZES, type Preferences } from '../../shared/features/preferences/model';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { useTheme } from '../ui/theme';
import { THEMES, type TerminalTheme } from './themes';

export const TERMINAL_FONT = '"JetBrains Mono Variable", ui-monospace, monospace';

export interface Appearance extends Pick<Preferences, 'fontFamily' | 'fontSize' | 'renderer'> {
  theme: TerminalTheme;
}

/** Names are parted by commas, in quotes or not. The bundled font stands in for any that is missing. */
function fontStack(chosen: string): string {
  const names = chosen.split(',').map((name) => name.replace(/[^\p{L}\p{N} ._+-]/gu, '').trim());
  return [...names.filter(Boolean).map((name) => `"${name}"`), TERMINAL_FONT].join(', ');
}

export function useAppearance(): Appearance {
  const windowTheme = useTheme();
  const theme = useCockpit(
    ({ preferences: { terminalTheme } }) => THEMES[terminalTheme === 'window' ? windowTheme : terminalTheme],
  );
  const fontFamily = useCockpit(({ preferences }) => fontStack(preferences.fontFamily));
  const fontSize = useCockpit(({ preferences }) => preferences.fontSize);
  const renderer = useCockpit(({ preferences }) => preferences.renderer);
  return useMemo(() => ({ theme, fontFamily, fontSize, renderer }), [theme, fontFamily, fontSize, renderer]);
}

/** Programs ask for the background colour to choose their own theme. */
export function useTerminalColours(): void {
  const { foreground, background } = useAppearance().theme;
  const connected = useCockpit(
    useShallow(({ hosts }) => Object.keys(hosts).filter((name) => hosts[name]?.state === 'connected')),
  );
  useEffect(() => {
    for (const host of [undefined, ...connected]) cockpit.notify('terminal.colours', { foreground, background }, host);
  }, [foreground, background, connected]);
}

let zooming: Promise<unknown> = Promise.resolve();

/** A step of zero goes back to the usual size. Each step starts from the one before, however fast they come. */
export function zoom(step: number): Promise<unknown> {
  const apply = (): Promise<unknown> => {
    const wanted = step === 0 ? FONT_SIZES.usual : useCockpit.getState().preferences.fontSize + step;
    return cockpit.call('preferences.set', { fontSize: Math.min(Math.max(wanted, FONT_SIZES.least), FONT_SIZES.most) });
  };
  return (zooming = zooming.then(apply, apply));
}
