import { ACTION_IDS, ACTIONS } from '../../shared/actions';
import type { shortcutCommands, Shortcuts } from '../../shared/commands/shortcuts';
import type { Preferences } from '../../shared/model/preferences';
import { keyFor, withShortcut } from '../../shared/shortcuts';
import type { HandlersFor } from '../api/handlers';
import type { PreferenceStore } from './preferences';

const listed = ({ shortcuts }: Preferences): Shortcuts =>
  ACTION_IDS.map((action) => ({
    action,
    label: ACTIONS[action].label,
    key: keyFor(action, shortcuts),
    defaultKey: keyFor(action, {}),
  }));

export function shortcutHandlers(preferences: PreferenceStore): HandlersFor<typeof shortcutCommands> {
  return {
    'shortcut.list': () => listed(preferences.get()),
    'shortcut.set': ({ action, shortcut }) =>
      listed(preferences.set({ shortcuts: withShortcut(preferences.get().shortcuts, action, shortcut) })),
    'shortcut.reset': () => listed(preferences.set({ shortcuts: {} })),
  };
}
