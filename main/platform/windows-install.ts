import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Installer, LauncherSpec } from './contract';

/**
 * A path in a batch file. cmd.exe reads those in the console's code page, not as UTF-8, so the user's folder, where
 * other letters than ASCII are likeliest, is named by its variable.
 */
export function batchPath(path: string, profile = process.env.USERPROFILE): string {
  const inProfile = profile !== undefined && path.toLowerCase().startsWith(`${profile.toLowerCase()}\\`);
  return `${inProfile ? '%USERPROFILE%' : ''}${path.slice(inProfile ? profile.length : 0).replaceAll('%', '%%')}`;
}

/** `%*` cannot be shifted, so here the standalone programs also get their own name, and ignore it. */
function launcherScript({ home, standalone, runtimes }: LauncherSpec): string {
  return [
    '@echo off',
    'setlocal',
    // cmd.exe reads on in this file when the program ends, and by then a later start may have written it again.
    // So those lines come before all that can change.
    ...['goto choose', ':run', '"%binary%" "%script%" %*', 'exit /b %errorlevel%', ':choose'],
    'set ELECTRON_RUN_AS_NODE=1',
    `if not defined WHEELHOUSE_HOME set "WHEELHOUSE_HOME=${batchPath(home)}"`,
    ...runtimes.flatMap(({ binary, programs }, at) =>
      [`set "script=${batchPath(join(programs, 'cli.js'))}"`, `set "binary=${batchPath(binary)}"`].map((line) =>
        at === 0 ? line : `if not exist "%binary%" ${line}`,
      ),
    ),
    ...standalone.map((name) => `if "%~1"=="${name}" set "script=%~dp0${name}.mjs"`),
    'goto run',
  ].join('\r\n');
}

// A symbolic link takes a privilege.
const forwarder = (launcher: string): string => `@"${batchPath(launcher)}" %*\r\n`;

export const windowsInstaller: Installer = {
  launcherName: 'wheelhouse.cmd',
  launcherScript,
  appMayMove: true,
  // This folder is on the PATH from the start.
  commandPath: () =>
    join(process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Microsoft/WindowsApps/wheelhouse.cmd'),
  link: (path, launcher) => writeFile(path, forwarder(launcher), { flag: 'wx' }),
  isLinkTo: async (path, launcher) => (await readFile(path, 'utf8')) === forwarder(launcher),
};
