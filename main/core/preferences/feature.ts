import { ACTION_IDS, ACTIONS } from '../../../shared/features/preferences/actions';
import { preferenceContract, type Shortcuts } from '../../../shared/features/preferences/feature';
import type { Preferences } from '../../../shared/features/preferences/model';
import { keyFor } from '../../../shared/features/preferences/shortcuts';
import { agentFeature } from '../agents/feature';
import { defineFeature } from '../feature';
import { withShortcut } from './choose-shortcut';
import { MIGRATIONS } from './migrations';
import { PreferenceStore } from './preferences';

const listed = ({ shortcuts }: Preferences): Shortcuts =>
  ACTION_IDS.map((action) => ({
    action,
    label: ACTIONS[action].label,
    key: keyFor(action, shortcuts),
    defaultKey: keyFor(action, {}),
  }));

export const preferenceFeature = defineFeature({
  name: 'preferences',
  contract: preferenceContract,
  migrations: MIGRATIONS,
  create({ db, events, use }) {
    const { agents } = use(agentFeature);
    const preferences = new PreferenceStore(db, events);
    return {
      provides: { preferences },
      handlers: {
        'preferences.show': () => preferences.get(),
        'preferences.set': async ({ deleteSessions, ...changes }) => {
          if (changes.launchAgent) await agents.choose(changes.launchAgent);
          preferences.changes.emit('asked', { ...changes, deleteSessions });
          return preferences.set(changes);
        },
        'shortcut.list': () => listed(preferences.get()),
        'shortcut.set': ({ action, shortcut }) =>
          listed(preferences.set({ shortcuts: withShortcut(preferences.get().shortcuts, action, shortcut) })),
        'shortcut.reset': () => listed(preferences.set({ shortcuts: {} })),
      },
    };
  },
});
