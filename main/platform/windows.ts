import type { Platform } from './contract';
import { Unsupported } from './unsupported';
import { windowsInstaller } from './windows-install';
import { windowsProcesses } from './windows-processes';

const quotePath = (path: string): string => `"${path}"`;

export const windows: Platform = {
  processes: windowsProcesses,
  shell: {
    posix: new Unsupported('Windows has no POSIX shell.'),
    tmux: new Unsupported('Windows has no tmux.'),
    nullDevice: new Unsupported('Windows has no /dev/null.'),
    loginShell: (environment) => environment.ComSpec ?? 'cmd.exe',
    interactiveArguments: (_program, command) => (command ? ['/k', command] : []),
    // Names have no case here, and the usual spelling is `Path`.
    baseEnvironment(inherited) {
      const entries = Object.entries(inherited);
      const isPath = ([name]: [string, string]): boolean => /^path$/i.test(name);
      return { ...Object.fromEntries(entries.filter((each) => !isPath(each))), PATH: entries.find(isPath)?.[1] ?? '' };
    },
    quotePath,
    execLine: quotePath,
    spawnLauncher: (path) => ({ program: quotePath(path), shell: true, detached: false }),
  },
  sockets: { areFiles: false, maxPathBytes: Infinity, address: (_file, name) => `\\\\.\\pipe\\wheelhouse-${name}` },
  install: windowsInstaller,
  desktop: {
    hasCommandKey: false,
    hasGlobalMenu: false,
    hasTrayTitle: false,
    hasFullScreenSpaces: false,
    needsAppId: true,
    startsAtLoginBy: 'login-item',
    inTerminalApp: () => new Unsupported('Choose a terminal app in Settings.'),
  },
  hasDriveLetters: true,
  hasThreadPriority: false,
};
