import type { ITheme } from '@xterm/xterm';
import { useEffect } from 'react';
import { cockpit } from '../cockpit/connection';
import { type Theme, useTheme } from '../ui/theme';

export const TERMINAL_FONT = '"JetBrains Mono Variable", ui-monospace, monospace';

/** xterm.js cannot read CSS variables; the first two colours are `--canvas` and `--text`. */
export const TERMINAL_THEMES = {
  light: {
    background: '#ffffff',
    foreground: '#1b1c20',
    cursor: '#1b1c20',
    cursorAccent: '#ffffff',
    selectionBackground: '#3d63dd40',
    black: '#1b1c20',
    red: '#c42b32',
    green: '#1a7543',
    yellow: '#8a6100',
    blue: '#3558c9',
    magenta: '#8e3fb5',
    cyan: '#0d7285',
    white: '#c4c6cc',
    brightBlack: '#6b6e78',
    brightRed: '#d93a41',
    brightGreen: '#218a50',
    brightYellow: '#a07200',
    brightBlue: '#3d63dd',
    brightMagenta: '#a04fc9',
    brightCyan: '#12869c',
    brightWhite: '#f4f5f7',
  },
  dark: {
    background: '#111214',
    foreground: '#e8e9ec',
    cursor: '#e8e9ec',
    cursorAccent: '#111214',
    selectionBackground: '#8fa8ff40',
    black: '#27292e',
    red: '#f2858a',
    green: '#63cf92',
    yellow: '#e5c574',
    blue: '#8fa8ff',
    magenta: '#cf9bf0',
    cyan: '#6cccdd',
    white: '#c9cbd1',
    brightBlack: '#7c808b',
    brightRed: '#ffa1a5',
    brightGreen: '#86e3ae',
    brightYellow: '#f5dc9a',
    brightBlue: '#adc0ff',
    brightMagenta: '#e0b8fa',
    brightCyan: '#93e0ed',
    brightWhite: '#ffffff',
  },
} satisfies Record<Theme, ITheme>;

/** Programs ask for the background colour to choose their own theme. */
export function useTerminalColours(): void {
  const { foreground, background } = TERMINAL_THEMES[useTheme()];
  useEffect(() => cockpit.notify('terminal.colours', { foreground, background }), [foreground, background]);
}
