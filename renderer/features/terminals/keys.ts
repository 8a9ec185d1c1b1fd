import type { Terminal } from '@xterm/xterm';
import { attempt, IS_MAC, IS_WINDOWS, isShortcut, shortcutKey } from '../../ui';
import { copySelection } from './clipboard';

/** What agents take for a new line within a message. */
const ALT_ENTER = '\x1b\r';

/** macOS's keys for moving and deleting in a line, as shells and agents know them. */
const MAC_KEYS: Record<string, string> = {
  'Alt+ArrowLeft': '\x1bb',
  'Alt+ArrowRight': '\x1bf',
  'Meta+ArrowLeft': '\x01',
  'Meta+ArrowRight': '\x05',
  'Meta+Backspace': '\x15',
};

/** What a key types, where that is not what xterm.js would send. */
function ownInput(event: KeyboardEvent): string | undefined {
  if (event.isComposing) return undefined;
  if (event.key === 'Enter' && event.shiftKey) return ALT_ENTER;
  const held = ['Control', 'Shift', 'Alt', 'Meta'].filter((modifier) => event.getModifierState(modifier));
  return IS_MAC ? MAC_KEYS[[...held, event.key].join('+')] : undefined;
}

/** ⌘C and ⌘V on macOS, Shift+Insert and the middle button are the browser's own. */
function clipboardKey(event: KeyboardEvent, xterm: Terminal): 'copy' | 'paste' | undefined {
  const key = shortcutKey(event);
  const plainControl = IS_WINDOWS && event.ctrlKey && !event.shiftKey && !event.altKey;
  if (IS_MAC || !(isShortcut(event) || plainControl)) return undefined;
  if (key === 'C' && (!plainControl || xterm.hasSelection())) return 'copy';
  return key === 'V' ? 'paste' : undefined;
}

/** Decides which keys reach the program. Returns a function that forgets the held key. */
export function routeKeys(xterm: Terminal): () => void {
  let heldKey = '';
  xterm.attachCustomKeyEventHandler((event) => {
    const pressed = event.type === 'keydown';
    // A key that is still held from somewhere else, such as Enter on a card, must not answer a dialog here.
    if (pressed && !event.repeat) heldKey = event.code;
    if (event.repeat && event.code !== heldKey) {
      event.preventDefault();
      return false;
    }
    const input = ownInput(event);
    if (input) {
      event.preventDefault();
      if (pressed) xterm.input(input);
      return false;
    }
    const use = clipboardKey(event, xterm);
    if (pressed && use === 'copy') {
      event.preventDefault();
      attempt(() => copySelection(xterm));
      // So that the next Ctrl+C interrupts.
      if (!event.shiftKey) xterm.clearSelection();
    }
    return use === undefined;
  });
  return () => (heldKey = '');
}
