import { lstat, mkdir, readFile, readlink, symlink, unlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { batchPath } from './launcher';

const windows = process.platform === 'win32';

/** Both need no administrator. Windows has its folder on the PATH from the start. */
export function commandPath(): string {
  return windows
    ? join(
        process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'),
        'Microsoft',
        'WindowsApps',
        'wheelhouse.cmd',
      )
    : join(homedir(), '.local', 'bin', 'wheelhouse');
}

// On Windows a symbolic link takes a privilege.
const forwarder = (launcher: string): string => `@"${batchPath(launcher)}" %*\r\n`;

export async function linkState(path: string, launcher: string): Promise<'absent' | 'ours' | 'taken'> {
  if (!(await lstat(path).catch(() => null))) return 'absent';
  const found = await (windows ? readFile(path, 'utf8') : readlink(path)).catch(() => null);
  return found === (windows ? forwarder(launcher) : launcher) ? 'ours' : 'taken';
}

/** Fails if anything is there, however lately it came. */
export async function addLink(path: string, launcher: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await (windows ? writeFile(path, forwarder(launcher), { flag: 'wx' }) : symlink(launcher, path));
}

export async function removeLink(path: string, launcher: string): Promise<void> {
  if ((await linkState(path, launcher)) === 'ours') await unlink(path);
}
