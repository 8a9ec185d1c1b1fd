import { ACTION_IDS, ACTIONS, type ActionId } from './actions';

/** The keys that the operator chose, by action. Null is no key at all. */
export type ChosenKeys = Record<string, string | null>;

/** These go without Shift, as in browsers and other terminals. Ctrl+Shift+- is a shell's undo. */
export const ZOOM_KEYS = ['+', '-', '0'];

export function keyFor(id: ActionId, chosen: ChosenKeys): string | null {
  const { key = null } = ACTIONS[id];
  // The operator may have given a key to another action before it became this one's default.
  return chosen[id] === undefined ? (Object.values(chosen).includes(key) ? null : key) : chosen[id];
}

export const actionFor = (key: string, chosen: ChosenKeys): ActionId | undefined =>
  ACTION_IDS.find((id) => keyFor(id, chosen) === key);

export function keyLabel(key: string, isMac: boolean): string {
  return isMac ? `⌘${key}` : ZOOM_KEYS.includes(key) ? `Ctrl ${key}` : `Ctrl+Shift+${key}`;
}
