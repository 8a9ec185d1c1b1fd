import { lstat, mkdir, unlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { platform } from '../../platform/platform';

export async function linkState(path: string, launcher: string): Promise<'absent' | 'ours' | 'taken'> {
  if (!(await lstat(path).catch(() => null))) return 'absent';
  return (await platform.install.isLinkTo(path, launcher).catch(() => false)) ? 'ours' : 'taken';
}

export async function addLink(path: string, launcher: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await platform.install.link(path, launcher);
}

export async function removeLink(path: string, launcher: string): Promise<void> {
  if ((await linkState(path, launcher)) === 'ours') await unlink(path);
}
