import {
  ArrowLeft,
  ArrowRight,
  BellRing,
  Command,
  FolderPlus,
  History,
  ListChecks,
  Pause,
  Power,
  Inbox,
  Link,
  MessageSquare,
  Monitor,
  Moon,
  Play,
  Plus,
  Search,
  Settings,
  Sun,
} from 'lucide-react';
import { useEffect } from 'react';
import type { Preferences } from '../../shared/model/preferences';
import { cockpit, desktop } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { openAdoption } from '../conversations/AdoptDialog';
import { resumeAll } from '../conversations/resume';
import { openHistory } from '../history/HistoryDialog';
import { focusQueue, showNextWaiting } from '../queue/focus';
import { openRules } from '../rules/RulesDialog';
import { openNewSession } from '../sessions/NewSessionDialog';
import { focusNeighbour } from '../stage/store';
import { openSettings } from '../settings/SettingsDialog';
import { focusComposer } from '../turns/Composer';
import type { Action } from '../ui/action';
import { openDialog, useIsDialogOpen } from '../ui/Dialog';
import { isShortcut, shortcutKey } from '../ui/shortcuts';
import { attempt } from '../ui/Toasts';
import { pickFolders } from '../workspaces/add-folders';
import { Palette } from './Palette';

type Shortcut = Action & { shortcut: string };

export const FILTER_ID = 'rail-filter';
export const NEW_SESSION: Shortcut = { label: 'New session…', icon: Plus, shortcut: 'L', run: () => openNewSession() };
export const ADD_FOLDER: Shortcut = { label: 'Add a folder…', icon: FolderPlus, shortcut: 'O', run: pickFolders };
export const GO_TO_QUEUE: Shortcut = { label: 'Go to the queue', icon: Inbox, shortcut: 'J', run: focusQueue };

export const HISTORY: Shortcut = { label: 'History…', icon: History, shortcut: 'Y', run: () => openHistory() };

export const RULES: Action = { label: 'Rules…', icon: ListChecks, run: () => openRules() };
export const ADOPT: Action = { label: 'Adopt from your tmux…', icon: Link, run: openAdoption };
export const SETTINGS: Action = { label: 'Settings…', icon: Settings, run: openSettings };

const setTheme = (theme: Preferences['theme']) => () => cockpit.call('preferences.set', { theme });

const APP_ACTIONS: Action[] = [
  NEW_SESSION,
  ADD_FOLDER,
  ADOPT,
  { label: 'Resume all lost sessions', icon: Play, run: resumeAll },
  { label: 'Write a message', icon: MessageSquare, shortcut: 'E', run: focusComposer },
  SETTINGS,
  GO_TO_QUEUE,
  { label: 'Next session that needs you', icon: BellRing, shortcut: 'G', run: showNextWaiting },
  HISTORY,
  RULES,
  { label: 'Filter sessions', icon: Search, shortcut: 'F', run: () => document.getElementById(FILTER_ID)?.focus() },
  { label: 'Next panel', icon: ArrowRight, shortcut: ']', run: () => focusNeighbour(1) },
  { label: 'Previous panel', icon: ArrowLeft, shortcut: '[', run: () => focusNeighbour(-1) },
  { label: 'Theme: light', icon: Sun, run: setTheme('light') },
  { label: 'Theme: dark', icon: Moon, run: setTheme('dark') },
  { label: 'Theme: as the system', icon: Monitor, run: setTheme('system') },
  ...(desktop ? [{ label: 'Quit Wheelhouse', icon: Power, run: () => desktop?.quit() }] : []),
];

function pauseAction(): Action {
  return useCockpit.getState().preferences.rulesPaused
    ? { label: 'Resume the rules', icon: Play, run: () => cockpit.call('rule.resume', {}) }
    : { label: 'Pause all rules', icon: Pause, run: () => cockpit.call('rule.pause', {}) };
}

export const OPEN_PALETTE: Shortcut = {
  label: 'Commands',
  icon: Command,
  shortcut: 'K',
  run: () => openDialog(<Palette appActions={[...APP_ACTIONS, pauseAction()]} />),
};

export function useShortcuts(): void {
  const covered = useIsDialogOpen();
  useEffect(() => {
    if (covered) return;
    function onKeyDown(event: KeyboardEvent): void {
      const action =
        isShortcut(event) && [OPEN_PALETTE, ...APP_ACTIONS].find(({ shortcut }) => shortcut === shortcutKey(event));
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      attempt(action.run);
    }
    // Captured, so that a terminal never sees the key.
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, [covered]);
}
