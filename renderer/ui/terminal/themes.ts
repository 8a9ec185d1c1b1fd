import type { ITheme } from '@xterm/xterm';
import type { Preferences } from '../../../shared/features/preferences/model';

export type TerminalTheme = ITheme & { background: string; foreground: string };

/** Ethan Schoonover's palette. */
const SOLARIZED = {
  black: '#073642',
  red: '#dc322f',
  green: '#859900',
  yellow: '#b58900',
  blue: '#268bd2',
  magenta: '#d33682',
  cyan: '#2aa198',
  white: '#eee8d5',
  brightBlack: '#586e75',
  brightRed: '#cb4b16',
  brightGreen: '#586e75',
  brightYellow: '#657b83',
  brightBlue: '#839496',
  brightMagenta: '#6c71c4',
  brightCyan: '#93a1a1',
  brightWhite: '#fdf6e3',
  selectionBackground: '#268bd240',
};

/** xterm.js cannot read CSS variables; the first two colours of `light` and `dark` are `--canvas` and `--text`. */
const OWN = {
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
};

const plain = (background: string, foreground: string): TerminalTheme => ({
  background,
  foreground,
  cursor: foreground,
  cursorAccent: background,
});

export const THEMES: Record<Exclude<Preferences['terminalTheme'], 'window'>, TerminalTheme> = {
  ...OWN,
  'solarized-light': { ...SOLARIZED, ...plain('#fdf6e3', '#586e75') },
  'solarized-dark': { ...SOLARIZED, ...plain('#002b36', '#93a1a1') },
  'high-contrast': {
    ...OWN.dark,
    ...plain('#000000', '#ffffff'),
    brightBlack: '#b4b8c2',
    selectionBackground: '#8fa8ff80',
  },
};
