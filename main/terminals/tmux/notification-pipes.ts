import type { DataFolder } from '../../foundation/files/data-folder';
import { shellQuote } from '../../platform/run';
import { PANE_FILTER } from '../notifications/pane-filter';
import { commandLine, type TmuxCommand } from './quote';

// The command is kept in an option, whose value tmux does not expand as it does a `pipe-pane` command.
const OPTION = '@wheelhouse-filter';

/** Any name that a window is given is safe as a word of the shell's. */
const pipeCommand = (namePrefix: string): string =>
  `#{${OPTION}} #{s/[^A-Za-z0-9-]/_/:#{s/^${namePrefix}//:window_name}}`;

/** For our own server. By a hook, the pipe is there before a new window's first byte is read. */
export const pipeNewWindows = (
  perl: string,
  { notifications, filterSocket }: DataFolder,
  namePrefix: string,
): TmuxCommand[] => [
  [
    'set',
    '-g',
    OPTION,
    `exec ${[perl, '-e', PANE_FILTER, '--', notifications, filterSocket].map(shellQuote).join(' ')}`,
  ],
  ['set-hook', '-g', 'after-new-window', commandLine(['pipe-pane', pipeCommand(namePrefix)])],
];

/** For a pane that an earlier version opened, or whose filter has been ended. */
export const pipeIfUnpiped = (pane: string, namePrefix: string): TmuxCommand => [
  ...['if-shell', '-F', '-t', pane, '#{==:#{pane_pipe}#{pane_dead},00}'],
  commandLine(['pipe-pane', '-t', pane, pipeCommand(namePrefix)]),
];
