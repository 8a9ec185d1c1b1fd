export const IS_MAC = navigator.userAgent.includes('Mac');
export const IS_WINDOWS = navigator.userAgent.includes('Windows');

const ZOOM_KEYS: Record<string, string> = { '=': '+', '+': '+', '-': '-', '0': '0' };

/** With Ctrl these are control characters, wherever the layout has them. */
const SHELL_KEYS = ['_', '@', '^'];

/** Shortcuts are ⌘ and a key on macOS and Ctrl+Shift and a key elsewhere, neither of which reaches a terminal program. */
export function isShortcut(event: KeyboardEvent): boolean {
  if (event.altKey) return false;
  if (event.key in ZOOM_KEYS) return IS_MAC ? event.metaKey : event.ctrlKey;
  return IS_MAC
    ? event.metaKey && !event.ctrlKey && !event.shiftKey
    : event.ctrlKey && event.shiftKey && !event.metaKey && !SHELL_KEYS.includes(event.key);
}

const PUNCTUATION: Record<string, string> = {
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Period: '.',
  Slash: '/',
  Semicolon: ';',
  Quote: "'",
  Backslash: '\\',
};

/** The key of a shortcut: a letter as the layout has it, or else by its place on the keyboard. */
export function shortcutKey({ key, code }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  // Ctrl+Shift+0 is not the zoom key: Windows switches layouts with it.
  return ZOOM_KEYS[key] ?? PUNCTUATION[code] ?? code.replace(/^Key|^Digit(?!0)/, '');
}

/** The keys that open a row of the rail, such as "Alt+3". */
export const rowKeyLabel = (number: number | string): string => `${IS_MAC ? '⌘' : 'Alt+'}${number}`;
