export const IS_MAC = navigator.userAgent.includes('Mac');
export const IS_WINDOWS = navigator.userAgent.includes('Windows');

/** These go without Shift, as in browsers and other terminals. Ctrl+Shift+- is a shell's undo. */
const ZOOM_KEYS: Record<string, string> = { '=': '+', '+': '+', '-': '-', '0': '0' };

/** Shortcuts are ⌘ and a key on macOS and Ctrl+Shift and a key elsewhere, neither of which reaches a terminal program. */
export function isShortcut(event: KeyboardEvent): boolean {
  if (event.altKey) return false;
  if (event.key in ZOOM_KEYS) return IS_MAC ? event.metaKey : event.ctrlKey;
  return IS_MAC
    ? event.metaKey && !event.ctrlKey && !event.shiftKey
    : event.ctrlKey && event.shiftKey && !event.metaKey;
}

const PUNCTUATION: Record<string, string> = { BracketLeft: '[', BracketRight: ']' };

/** The key of a shortcut: a letter as the layout has it, or else by its place on the keyboard. */
export function shortcutKey({ key, code }: KeyboardEvent): string {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() : (ZOOM_KEYS[key] ?? PUNCTUATION[code] ?? code.replace('Key', ''));
}

export function shortcutLabel(key: string): string {
  return IS_MAC ? `⌘${key}` : key in ZOOM_KEYS ? `Ctrl ${key}` : `Ctrl+Shift+${key}`;
}
