export const IS_MAC = navigator.userAgent.includes('Mac');

/** Shortcuts are ⌘ and a key on macOS and Ctrl+Shift and a key elsewhere, neither of which reaches a terminal program. */
export function isShortcut(event: KeyboardEvent): boolean {
  if (event.altKey) return false;
  return IS_MAC
    ? event.metaKey && !event.ctrlKey && !event.shiftKey
    : event.ctrlKey && event.shiftKey && !event.metaKey;
}

const PUNCTUATION: Record<string, string> = { BracketLeft: '[', BracketRight: ']' };

/** The key of a shortcut: a letter as the layout has it, or else by its place on the keyboard. */
export function shortcutKey({ key, code }: KeyboardEvent): string {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() : (PUNCTUATION[code] ?? code.replace('Key', ''));
}

export function shortcutLabel(key: string): string {
  return IS_MAC ? `⌘${key}` : `Ctrl+Shift+${key}`;
}
