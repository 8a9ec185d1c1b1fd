import {
  ArrowLeft,
  ArrowRight,
  BellRing,
  CalendarClock,
  ChartColumn,
  Command,
  FolderPlus,
  GraduationCap,
  History,
  Inbox,
  Keyboard,
  LayoutGrid,
  Link,
  ListChecks,
  ListFilter,
  Maximize2,
  MessageSquare,
  Monitor,
  Moon,
  Pause,
  Play,
  Plus,
  Power,
  Search,
  Server,
  Settings,
  SquareKanban,
  SquareTerminal,
  Sun,
  Type,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { ACTION_IDS, ACTIONS, type ActionId } from '../../shared/features/preferences/actions';
import type { Preferences } from '../../shared/features/preferences/model';
import { cockpit, desktop } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { openAdoption } from '../conversations/AdoptDialog';
import { resumeAll } from '../conversations/resume';
import { startGuide } from '../guide/store';
import { openHistory } from '../history/HistoryDialog';
import { hostActions } from '../hosts/actions';
import { openAddHost } from '../hosts/dialogs';
import { onThisMachine } from '../hosts/state';
import { focusQueue, showNextWaiting } from '../queue/focus';
import { openRules } from '../rules/RulesDialog';
import { openNewSession } from '../sessions/NewSessionDialog';
import { openSettings } from '../settings/SettingsDialog';
import { openShortcuts } from '../shortcuts/ShortcutSheet';
import { maximiseAction } from '../stage/panel-actions';
import {
  currentWorkspaceId,
  focusedSessionId,
  focusNeighbour,
  showBackground,
  showWorkspace,
  toggleGrid,
  toggleMaximised,
  useStage,
} from '../stage/store';
import { zoom } from '../terminal/appearance';
import { findIn } from '../terminal/find';
import { focusComposer } from '../turns/Composer';
import { openDialog } from '../ui/Dialog';
import type { Action } from '../ui/action';
import { openUsage } from '../usage/UsageDialog';
import { pickFolders } from '../workspaces/add-folders';
import { Palette } from './Palette';

function showTasks(): unknown {
  const id = currentWorkspaceId();
  return id === undefined ? pickFolders() : showWorkspace(id, { kind: 'tasks' });
}

export const FILTER_ID = 'rail-filter';

const setTheme = (theme: Preferences['theme']) => () => cockpit.call('preferences.set', { theme });

function find(): unknown {
  const session = useCockpit.getState().sessions[focusedSessionId() ?? ''];
  // With no terminal to look in, the palette searches everything.
  return session?.shows === 'terminal' ? findIn(session.id) : OPEN_PALETTE.run();
}

const BEHAVIOUR: Record<ActionId, [icon: Action['icon'], run: Action['run']]> = {
  'new-session': [Plus, () => openNewSession()],
  'add-folder': [FolderPlus, pickFolders],
  'add-host': [Server, openAddHost],
  adopt: [Link, () => openAdoption()],
  'resume-all': [Play, resumeAll],
  message: [MessageSquare, focusComposer],
  rules: [ListChecks, () => openRules()],
  settings: [Settings, () => openSettings()],
  commands: [Command, () => openDialog(<Palette appActions={currentActions()} />)],
  queue: [Inbox, focusQueue],
  'next-waiting': [BellRing, showNextWaiting],
  filter: [ListFilter, () => document.getElementById(FILTER_ID)?.focus()],
  find: [Search, find],
  'next-panel': [ArrowRight, () => focusNeighbour(1)],
  'previous-panel': [ArrowLeft, () => focusNeighbour(-1)],
  overview: [LayoutGrid, toggleGrid],
  tasks: [SquareKanban, showTasks],
  background: [CalendarClock, () => showBackground('jobs')],
  history: [History, () => openHistory()],
  usage: [ChartColumn, openUsage],
  maximise: [Maximize2, toggleMaximised],
  'zoom-in': [ZoomIn, () => zoom(1)],
  'zoom-out': [ZoomOut, () => zoom(-1)],
  'zoom-reset': [Type, () => zoom(0)],
  shortcuts: [Keyboard, openShortcuts],
  guide: [GraduationCap, startGuide],
};

const KEYWORDS: Partial<Record<ActionId, string>> = { settings: 'preferences', shortcuts: 'help', guide: 'help' };

export function appAction(id: ActionId): Action {
  const [icon, run] = BEHAVIOUR[id];
  return { id, label: ACTIONS[id].label, keywords: KEYWORDS[id], icon, run };
}

export const OPEN_PALETTE = appAction('commands');
export const NEW_SESSION = appAction('new-session');
export const ADD_FOLDER = appAction('add-folder');
export const ADD_HOST = appAction('add-host');
export const ADOPT = appAction('adopt');
export const HISTORY = appAction('history');
export const OVERVIEW = appAction('overview');
export const TASKS = appAction('tasks');
export const BACKGROUND = appAction('background');
export const RULES = appAction('rules');
export const SETTINGS = appAction('settings');

const APP_ACTIONS: Action[] = [
  ...ACTION_IDS.filter((id) => id !== 'commands' && id !== 'maximise').map(appAction),
  { label: 'Theme: light', icon: Sun, run: setTheme('light') },
  { label: 'Theme: dark', icon: Moon, run: setTheme('dark') },
  { label: 'Theme: as the system', icon: Monitor, run: setTheme('system') },
  ...(desktop
    ? [
        {
          label: 'Install or remove the wheelhouse command…',
          keywords: 'CLI PATH',
          icon: SquareTerminal,
          run: () => desktop?.offerCommand(),
        },
      ]
    : []),
  ...(desktop ? [{ label: 'Quit Wheelhouse', icon: Power, run: () => desktop?.quit() }] : []),
];

function pauseAction(): Action {
  return useCockpit.getState().preferences.rulesPaused
    ? { label: 'Resume the rules', icon: Play, run: () => cockpit.call('rule.resume', {}) }
    : { label: onThisMachine('Pause all rules'), icon: Pause, run: () => cockpit.call('rule.pause', {}) };
}

function currentActions(): Action[] {
  const { layout, maximised } = useStage.getState();
  const { hosts, status } = useCockpit.getState();
  const allowed = APP_ACTIONS.filter(({ id }) => !status?.device || id !== 'add-host');
  const forHosts = Object.values(hosts).flatMap(hostActions);
  return [...allowed, ...forHosts, ...(layout.panels.length > 1 ? [maximiseAction(maximised)] : []), pauseAction()];
}
