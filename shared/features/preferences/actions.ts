export type ActionGroup = 'File' | 'Go' | 'View' | 'Help';

interface Declared {
  /** Its menu, and its heading on the shortcut sheet. */
  group: ActionGroup;
  label: string;
  /** The key that it has until the operator chooses another. */
  key?: string;
}

const DECLARED = {
  'new-session': { group: 'File', label: 'New session…', key: 'L' },
  'add-folder': { group: 'File', label: 'Add a folder…', key: 'O' },
  'add-host': { group: 'File', label: 'Add a host…' },
  adopt: { group: 'File', label: 'Adopt from your tmux…' },
  'resume-all': { group: 'File', label: 'Resume all lost sessions' },
  message: { group: 'File', label: 'Write a message', key: 'E' },
  rules: { group: 'File', label: 'Rules…' },
  settings: { group: 'File', label: 'Settings…', key: ',' },

  commands: { group: 'Go', label: 'Commands', key: 'K' },
  queue: { group: 'Go', label: 'Go to the inbox, or its next item', key: 'J' },
  'next-waiting': { group: 'Go', label: 'Next session that needs you', key: 'G' },
  filter: { group: 'Go', label: 'Filter sessions', key: 'P' },
  find: { group: 'Go', label: 'Find in the panel', key: 'F' },
  'next-panel': { group: 'Go', label: 'Next panel', key: ']' },
  'previous-panel': { group: 'Go', label: 'Previous panel', key: '[' },

  'switch-view': { group: 'View', label: 'Terminal or conversation', key: 'R' },
  overview: { group: 'View', label: 'Overview of all sessions', key: 'D' },
  tasks: { group: 'View', label: 'Tasks' },
  background: { group: 'View', label: 'Jobs, runs, schedules and operations' },
  history: { group: 'View', label: 'History…', key: 'Y' },
  usage: { group: 'View', label: 'Token use…' },
  'toggle-rail': { group: 'View', label: 'Collapse or expand the rail', key: '\\' },
  'toggle-inbox': { group: 'View', label: 'Collapse or expand the inbox', key: 'I' },
  maximise: { group: 'View', label: 'Maximise panel', key: 'B' },
  'zoom-in': { group: 'View', label: 'Larger terminal text', key: '+' },
  'zoom-out': { group: 'View', label: 'Smaller terminal text', key: '-' },
  'zoom-reset': { group: 'View', label: 'Usual size of terminal text', key: '0' },

  shortcuts: { group: 'Help', label: 'Keyboard shortcuts…', key: '/' },
  guide: { group: 'Help', label: 'Take the one-minute guide' },
} satisfies Record<string, Declared>;

export type ActionId = keyof typeof DECLARED;

/** What works anywhere in the window. The palette, the shortcuts and the native menus are all built from these. */
export const ACTIONS: Record<ActionId, Declared> = DECLARED;
export const ACTION_IDS = Object.keys(ACTIONS) as ActionId[];

export const actionsIn = (group: ActionGroup): ActionId[] => ACTION_IDS.filter((id) => ACTIONS[id].group === group);
