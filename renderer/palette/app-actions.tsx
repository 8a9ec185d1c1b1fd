import {
  ArrowLeft,
  ArrowRight,
  BellRing,
  CalendarClock,
  Command,
  FolderPlus,
  History,
  ListChecks,
  Pause,
  Power,
  Inbox,
  LayoutGrid,
  Link,
  ListFilter,
  MessageSquare,
  Monitor,
  Moon,
  Play,
  Plus,
  Search,
  Server,
  Settings,
  SquareKanban,
  Sun,
  Type,
  ZoomIn,
  ZoomOut,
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
import { maximiseAction } from '../stage/panel-actions';
import {
  currentWorkspaceId,
  showBackground,
  showWorkspace,
  focusedSessionId,
  focusNeighbour,
  toggleGrid,
  useStage,
} from '../stage/store';
import { openSettings } from '../settings/SettingsDialog';
import { zoom } from '../terminal/appearance';
import { findIn } from '../terminal/find';
import { focusComposer } from '../turns/Composer';
import type { Action } from '../ui/action';
import { openDialog, useIsDialogOpen } from '../ui/Dialog';
import { isShortcut, shortcutKey } from '../ui/shortcuts';
import { attempt } from '../ui/Toasts';
import { pickFolders } from '../workspaces/add-folders';
import { Palette } from './Palette';
import { hostActions } from '../hosts/actions';
import { openAddHost } from '../hosts/dialogs';
import { onThisMachine } from '../hosts/state';

function showTasks(): unknown {
  const id = currentWorkspaceId();
  return id === undefined ? pickFolders() : showWorkspace(id, { kind: 'tasks' });
}

type Shortcut = Action & { shortcut: string };

export const FILTER_ID = 'rail-filter';
export const NEW_SESSION: Shortcut = { label: 'New session…', icon: Plus, shortcut: 'L', run: () => openNewSession() };
export const ADD_FOLDER: Shortcut = { label: 'Add a folder…', icon: FolderPlus, shortcut: 'O', run: pickFolders };
export const GO_TO_QUEUE: Shortcut = { label: 'Go to the queue', icon: Inbox, shortcut: 'J', run: focusQueue };

export const HISTORY: Shortcut = { label: 'History…', icon: History, shortcut: 'Y', run: () => openHistory() };

export const OVERVIEW: Shortcut = {
  label: 'Overview of all sessions',
  icon: LayoutGrid,
  shortcut: 'D',
  run: toggleGrid,
};
export const TASKS: Action = { label: 'Tasks', icon: SquareKanban, run: showTasks };
export const BACKGROUND: Action = {
  label: 'Jobs, runs, schedules and operations',
  icon: CalendarClock,
  run: () => showBackground('jobs'),
};
export const RULES: Action = { label: 'Rules…', icon: ListChecks, run: () => openRules() };
export const ADOPT: Action = { label: 'Adopt from your tmux…', icon: Link, run: () => openAdoption() };
export const ADD_HOST: Action = { label: 'Add a host…', icon: Server, run: openAddHost };
export const SETTINGS: Action = { label: 'Settings…', icon: Settings, run: () => openSettings() };

const setTheme = (theme: Preferences['theme']) => () => cockpit.call('preferences.set', { theme });

function find(): unknown {
  const session = useCockpit.getState().sessions[focusedSessionId() ?? ''];
  // With no terminal to look in, the palette searches everything.
  return session?.shows === 'terminal' ? findIn(session.id) : OPEN_PALETTE.run();
}

const APP_ACTIONS: Action[] = [
  NEW_SESSION,
  ADD_FOLDER,
  ADD_HOST,
  ADOPT,
  { label: 'Resume all lost sessions', icon: Play, run: resumeAll },
  { label: 'Write a message', icon: MessageSquare, shortcut: 'E', run: focusComposer },
  SETTINGS,
  GO_TO_QUEUE,
  { label: 'Next session that needs you', icon: BellRing, shortcut: 'G', run: showNextWaiting },
  HISTORY,
  RULES,
  OVERVIEW,
  BACKGROUND,
  { label: 'Find in the terminal', icon: Search, shortcut: 'F', run: find },
  { label: 'Filter sessions', icon: ListFilter, shortcut: 'P', run: () => document.getElementById(FILTER_ID)?.focus() },
  { label: 'Next panel', icon: ArrowRight, shortcut: ']', run: () => focusNeighbour(1) },
  { label: 'Previous panel', icon: ArrowLeft, shortcut: '[', run: () => focusNeighbour(-1) },
  { label: 'Larger terminal text', icon: ZoomIn, shortcut: '+', run: () => zoom(1) },
  { label: 'Smaller terminal text', icon: ZoomOut, shortcut: '-', run: () => zoom(-1) },
  { label: 'Usual size of terminal text', icon: Type, shortcut: '0', run: () => zoom(0) },
  { label: 'Theme: light', icon: Sun, run: setTheme('light') },
  { label: 'Theme: dark', icon: Moon, run: setTheme('dark') },
  { label: 'Theme: as the system', icon: Monitor, run: setTheme('system') },
  ...(desktop ? [{ label: 'Quit Wheelhouse', icon: Power, run: () => desktop?.quit() }] : []),
];

function pauseAction(): Action {
  return useCockpit.getState().preferences.rulesPaused
    ? { label: 'Resume the rules', icon: Play, run: () => cockpit.call('rule.resume', {}) }
    : { label: onThisMachine('Pause all rules'), icon: Pause, run: () => cockpit.call('rule.pause', {}) };
}

function currentActions(): Action[] {
  const { layout, maximised } = useStage.getState();
  const forHosts = Object.values(useCockpit.getState().hosts).flatMap(hostActions);
  return [...APP_ACTIONS, ...forHosts, ...(layout.panels.length > 1 ? [maximiseAction(maximised)] : []), pauseAction()];
}

export const OPEN_PALETTE: Shortcut = {
  label: 'Commands',
  icon: Command,
  shortcut: 'K',
  run: () => openDialog(<Palette appActions={currentActions()} />),
};

export function useShortcuts(): void {
  const covered = useIsDialogOpen();
  useEffect(() => {
    if (covered) return;
    function onKeyDown(event: KeyboardEvent): void {
      const action =
        isShortcut(event) &&
        [OPEN_PALETTE, ...currentActions()].find(({ shortcut }) => shortcut === shortcutKey(event));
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
