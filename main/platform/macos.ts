import type { Platform } from './contract';
import { macosProcesses } from './macos-processes';
import { posixInstaller, posixShell, unixSockets } from './posix';
import { shellQuote } from './run';
import { launchd } from './service-managers';

// The command is the script's argument, never part of its text.
const TERMINAL_SCRIPT = [
  'on run argv',
  'tell app "Terminal"',
  'do script (item 1 of argv)',
  'activate',
  'end tell',
  'end run',
];

export const macos: Platform = {
  processes: macosProcesses,
  // Terminal sets the locale, not the profile. Without one, shells garble all but ASCII.
  shell: { ...posixShell, baseEnvironment: (inherited) => ({ LANG: 'en_US.UTF-8', ...inherited }) },
  // SOL_LOCAL and LOCAL_PEERPID.
  sockets: unixSockets(103, [0, 2]),
  install: posixInstaller,
  services: launchd,
  desktop: {
    hasCommandKey: true,
    hasGlobalMenu: true,
    hasTrayTitle: true,
    hasFullScreenSpaces: true,
    needsAppId: false,
    startsAtLoginBy: 'login-item',
    inTerminalApp: (argv) => [
      'osascript',
      ...TERMINAL_SCRIPT.flatMap((line) => ['-e', line]),
      argv.map(shellQuote).join(' '),
    ],
  },
  hasDriveLetters: false,
  hasThreadPriority: false,
};
