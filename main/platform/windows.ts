import { openSync } from 'node:fs';
import type { Platform } from './contract';
import { Unsupported } from './unsupported';
import { windowsInstaller } from './windows-install';
import { windowsProcesses } from './windows-processes';

/** Only cmd.exe runs a batch file. After `call`, it leaves the quotes around the path alone. */
const launcherCommand = (launcher: string, words: string[]): { command: string; args: string[] } => ({
  command: process.env.ComSpec ?? 'cmd.exe',
  args: ['/d', '/c', 'call', launcher, ...words],
});

let consoleOutput: number | undefined;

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
    // Electron's binary is no console program. It joins its parent's console, but gets no standard input from it.
    terminalStreams() {
      consoleOutput ??= openSync('\\\\.\\CONOUT$', 'r+');
      return [openSync('\\\\.\\CONIN$', 'r+'), consoleOutput, consoleOutput];
    },
    quotePath: (path) => `"${path}"`,
    // An agent's own shell may be PowerShell or Git Bash, which would each read a command line differently.
    hookCommand: launcherCommand,
    launcherCommand,
  },
  sockets: {
    areFiles: false,
    maxPathBytes: Infinity,
    address: (_file, name) => `\\\\.\\pipe\\wheelhouse-${name}`,
    peerOf: () => null,
  },
  install: windowsInstaller,
  services: new Unsupported('On Windows, turn on starting at login in Settings instead.'),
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
