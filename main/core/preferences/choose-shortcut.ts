import { ACTIONS, type ActionId } from '../../../shared/features/preferences/actions';
import { actionFor, keyFor, type ChosenKeys } from '../../../shared/features/preferences/shortcuts';
import { CockpitError } from '../../../shared/protocol/errors';

const SHORTCUT = /^(?:(?:ctrl\+shift|cmd|command)\+|⌘)?([a-z0-9[\],./;'\\+-])$/i;

// One set for every system, since a browser on any of them may open the same cockpit.
export const RESERVED_KEYS: [keys: string, reason: string][] = [
  ['CV', 'terminals copy and paste with C and V'],
  ['26', 'with Ctrl+Shift it is a control character, which shells and agents use'],
  ['U', 'Linux types Unicode characters with Ctrl+Shift+U'],
  ['AHMQWXZ', 'macOS uses it in every app'],
];

function parseKey(text: string): string {
  const key = SHORTCUT.exec(text)?.[1]?.toUpperCase();
  if (key === undefined) {
    throw new CockpitError(
      'SHORTCUT_RESERVED',
      `${text} is left to shells and agents. Use a letter, digit or punctuation key with Ctrl+Shift, or ⌘ on macOS.`,
    );
  }
  const reason = RESERVED_KEYS.find(([keys]) => keys.includes(key))?.[1];
  if (reason) throw new CockpitError('SHORTCUT_RESERVED', `${key} cannot be a shortcut: ${reason}.`);
  return key;
}

/** The choices after giving an action a key, "none" or its "default". */
export function withShortcut(chosen: ChosenKeys, id: ActionId, text: string): ChosenKeys {
  const usual = keyFor(id, {});
  const key = text === 'default' ? usual : text === 'none' ? null : parseKey(text);
  const holder = key === null ? undefined : actionFor(key, chosen);
  if (holder && holder !== id) {
    throw new CockpitError(
      'SHORTCUT_TAKEN',
      `${key} is the key of "${ACTIONS[holder].label.replace('…', '')}". Change or remove that one first.`,
      { action: holder },
    );
  }
  const others = Object.entries(chosen).filter(([each]) => each !== id);
  return Object.fromEntries(key === usual ? others : [...others, [id, key]]);
}
