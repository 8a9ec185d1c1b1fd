import { ACTION_IDS, ACTIONS } from '../../../shared/features/preferences/actions';
import type { shortcutCommands, Shortcuts } from '../../../shared/features/preferences/commands';
import type { Preferences } from '../../../shared/features/preferences/model';
import { keyFor, withShortcut } from '../../../shared/features/preferences/shortcuts';
import type { HandlersFor } from '../../foundation/api/handlers';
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
