import { readFileSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { serial } from '../../shared/lib/serial';

/** Files of /proc are read a few at a time: there are more processes than a program may have open files. */
const LANES = Array.from({ length: 4 }, serial);

/** For `catch`: null when the process is gone or is not ours to read. Any other failure is thrown again. */
export function nullIfGone(error: unknown): null {
  if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
  throw error;
}

/** Empty when the process is gone or is not ours to read. */
export async function readProcFile(pid: number | string, name: string): Promise<string> {
  const inTurn = LANES[Number(pid) % LANES.length] ?? serial();
  return (await inTurn(() => readFile(`/proc/${pid}/${name}`, 'utf8')).catch(nullIfGone)) ?? '';
}

/** For one process's small files, which take microseconds: a trip through the thread pool would cost more than the read. */
export function readProcFileNow(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch (error) {
    return nullIfGone(error) ?? '';
  }
}

/** A file's device and inode, or null when it is missing. */
export async function fileKey(path: string): Promise<string | null> {
  const file = await stat(path, { bigint: true }).catch(nullIfGone);
  if (!file) return null;
  const major = (file.dev >> 8n) & 0xfffn;
  const minor = (file.dev & 0xffn) | ((file.dev >> 12n) & 0xfff00n);
  return `${major}:${minor}:${file.ino}`;
}
