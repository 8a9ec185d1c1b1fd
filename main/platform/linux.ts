import type { Platform } from './contract';
import { linuxProcesses } from './linux-processes';
import { posixInstaller, posixShell, unixSockets } from './posix';
import { systemd } from './service-managers';
import { Unsupported } from './unsupported';

export const linux: Platform = {
  processes: linuxProcesses,
  shell: posixShell,
  // SOL_SOCKET and SO_PEERCRED.
  sockets: unixSockets(107, [1, 17]),
  install: { ...posixInstaller, appMayMove: true },
  services: systemd,
  desktop: {
    hasCommandKey: false,
    hasGlobalMenu: false,
    hasTrayTitle: false,
    hasFullScreenSpaces: false,
    needsAppId: false,
    startsAtLoginBy: 'desktop-entry',
    inTerminalApp: () => new Unsupported('Linux has no terminal app of its own.'),
  },
  hasDriveLetters: false,
  hasThreadPriority: true,
};
