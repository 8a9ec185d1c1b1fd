import { Keyboard, Monitor, Moon, Settings, Sun, type LucideIcon } from 'lucide-react';
import type { Preferences } from '../../../shared/features/preferences/model';
import { globalAction, type Feature, type MenuItem } from '../../app';
import { setPreferences } from '../../data';
import { GeneralSettings } from './GeneralSettings';
import { openSettings } from './SettingsDialog';
import { openShortcuts } from './ShortcutSheet';
const themeItem = (theme: Preferences['theme'], name: string, icon: LucideIcon): MenuItem => ({
  label: `Theme: ${name}`,
  icon,
  place: 'first',
  run: () => setPreferences({ theme }),
});

export const preferences: Feature = {
  actions: {
    settings: { icon: Settings, run: () => openSettings(), keywords: 'preferences' },
    shortcuts: { icon: Keyboard, run: openShortcuts, keywords: 'help' },
  },
  menus: {
    'rail.footer': () => [globalAction('settings')],
    palette: () => [
      themeItem('light', 'light', Sun),
      themeItem('dark', 'dark', Moon),
      themeItem('system', 'as the system', Monitor),
    ],
  },
  settings: { General: GeneralSettings },
};
