import { readlinkSync } from 'node:fs';
import { readdir, readFile, readlink, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { nullIfGone, readProcFile, readProcFileNow } from './processes';
import { run } from './run';

const linux = process.platform === 'linux';

export interface OpenFile {
  /** A path; on Linux also `socket:[inode]`. */
  path: string;
  /** On Linux, leads to the very file that is open, even if another now has its path. */
  handle: string;
}

/** An app that Finder starts has no locale, and lsof then writes each byte beyond ASCII as `\xNN`. */
const unescapeBytes = (name: string): string =>
  name.replace(/(\\x[89a-f][0-9a-f])+/g, (bytes) => Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString());

/** The names in the output of `lsof -Fn`. */
export function parseLsofNames(output: string): string[] {
  return output.split('\n').flatMap((line) => (line.startsWith('n') ? [unescapeBytes(line.slice(1))] : []));
}

async function lsof(pid: number, ...selection: string[]): Promise<string[]> {
  return parseLsofNames(
    await run('lsof', ['-nP', '-a', '-p', String(pid), '-Fn', ...selection], { expectedCodes: [1] }),
  );
}

export async function listOpenFiles(pid: number): Promise<OpenFile[]> {
  if (!linux) return (await lsof(pid)).map((path) => ({ path, handle: path }));
  const descriptors = (await readdir(`/proc/${pid}/fd`).catch(nullIfGone)) ?? [];
  return descriptors.flatMap((descriptor) => {
    const handle = `/proc/${pid}/fd/${descriptor}`;
    try {
      // Microseconds each, and a process has dozens.
      return [{ handle, path: readlinkSync(handle) }];
    } catch (error) {
      return nullIfGone(error) ?? [];
    }
  });
}

export async function workingFolder(pid: number): Promise<string | null> {
  return linux ? readlink(`/proc/${pid}/cwd`).catch(nullIfGone) : ((await lsof(pid, '-d', 'cwd'))[0] ?? null);
}

export async function listeningPorts(pid: number): Promise<number[]> {
  if (!linux) return (await lsof(pid, '-iTCP', '-sTCP:LISTEN')).map((name) => Number(name.split(':').at(-1)));
  const [files, table] = await Promise.all([listOpenFiles(pid), readProcFile(pid, 'net/tcp')]);
  return table.split('\n').flatMap((line) => {
    const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
    const listening = state === '0A' && files.some(({ path }) => path === `socket:[${inode}]`);
    return listening ? [parseInt(local.split(':')[1] ?? '', 16)] : [];
  });
}

export interface Flock {
  pid: number;
  /** As `fileKey` gives it. */
  file: string;
}

/** The exclusive flocks that are held, not waited for, in `/proc/locks` or in one descriptor's `fdinfo`. */
export function parseExclusiveFlocks(table: string): Flock[] {
  const rows = table.matchAll(/^(?:lock:\t)?\d+: FLOCK +ADVISORY +WRITE +(\d+) ([0-9a-f]+):([0-9a-f]+):(\d+) /gm);
  return Array.from(rows, ([, pid, major = '', minor = '', inode]) => ({
    pid: Number(pid),
    file: `${parseInt(major, 16)}:${parseInt(minor, 16)}:${inode}`,
  }));
}

/** A file's device and inode, or null when it is missing. */
async function fileKey(path: string): Promise<string | null> {
  const file = await stat(path, { bigint: true }).catch(nullIfGone);
  if (!file) return null;
  const major = (file.dev >> 8n) & 0xfffn;
  const minor = (file.dev & 0xffn) | ((file.dev >> 12n) & 0xfff00n);
  return `${major}:${minor}:${file.ino}`;
}

/** Null except on Linux. */
export async function flockHolder(path: string): Promise<number | null> {
  const [key, table] = await Promise.all([fileKey(path), linux ? readFile('/proc/locks', 'utf8') : '']);
  return parseExclusiveFlocks(table).find(({ file }) => file === key)?.pid ?? null;
}

/** The ids of the `<id>.lock` files in a folder that a process has open and, on Linux, holds an exclusive flock on. */
export async function locksHeldIn(folder: string, pid: number): Promise<string[]> {
  const ids = new Set<string>();
  for (const { path, handle } of await listOpenFiles(pid)) {
    const id = path.startsWith(`${folder}/`)
      ? /^([^./][^/]*)\.lock$/.exec(path.slice(folder.length + 1))?.[1]
      : undefined;
    if (id === undefined) continue;
    const [open, named] = await Promise.all([fileKey(handle), fileKey(path)]);
    // The rows of /proc/locks for this one descriptor. Reading that whole file stalls for 10 ms or more.
    const flocks = parseExclusiveFlocks(readProcFileNow(pid, `fdinfo/${basename(handle)}`));
    const locked = !linux || flocks.some((flock) => flock.pid === pid);
    if (open !== null && open === named && locked) ids.add(id);
  }
  return [...ids];
}
