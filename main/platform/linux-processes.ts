import { readlinkSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { basename } from 'node:path';
import type { OpenFile, ProcessReader } from './contract';
import type { ProcessInfo } from './process-info';
import { fileKey, nullIfGone, readProcFile, readProcFileNow } from './procfs';
import { parseEnvironment } from './run';

/** Parses Linux's `/proc/PID/stat`. The name may hold spaces and brackets, so fields count from the last `)`. */
export function parseProcStat(stat: string): ProcessInfo | null {
  const nameEnd = stat.lastIndexOf(')');
  const [state, parentPid, group, , , foregroundGroup, ...rest] = stat.slice(nameEnd + 2).split(' ');
  const start = rest[13];
  if (nameEnd < 0 || start === undefined) return null;
  return {
    pid: parseInt(stat),
    start,
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    parentPid: Number(parentPid),
    group: Number(group),
    foregroundGroup: Number(foregroundGroup),
    zombie: state === 'Z' || state === 'X',
  };
}

interface Flock {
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

async function openFiles(pid: number): Promise<OpenFile[]> {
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

/** The listening TCP sockets of a process's network namespace, named as `openFiles` names them. */
async function listenersSeenBy(pid: number): Promise<{ socket: string; port: number }[]> {
  const tables = await Promise.all([readProcFile(pid, 'net/tcp'), readProcFile(pid, 'net/tcp6')]);
  return tables
    .join('\n')
    .split('\n')
    .flatMap((line) => {
      const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
      return state === '0A' ? { socket: `socket:[${inode}]`, port: parseInt(local.split(':')[1] ?? '', 16) } : [];
    });
}

export const linuxProcesses: ProcessReader = {
  async query(pid) {
    if (pid !== undefined) return [parseProcStat(readProcFileNow(pid, 'stat'))];
    const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
    return Promise.all(pids.map(async (each) => parseProcStat(await readProcFile(each, 'stat'))));
  },
  hasGroups: true,
  isParentOf: (parent, child) => child.parentPid === parent.pid,
  isOwnStart: (recorded, { start }) => recorded === start,
  argumentsOf: (pid) => Promise.resolve(readProcFileNow(pid, 'cmdline').split('\0').slice(0, -1)),
  isOurs(pid) {
    const uid = /^Uid:\s+\d+\s+(\d+)/m.exec(readProcFileNow(pid, 'status'))?.[1];
    return Promise.resolve(uid ? Number(uid) === process.getuid?.() : null);
  },
  environmentOf: async (pid) => parseEnvironment((await readProcFile(pid, 'environ')).split('\0')),
  binaryOf: (pid) => `/proc/${pid}/exe`,
  workingFolder: (pid) => readlink(`/proc/${pid}/cwd`).catch(nullIfGone),
  openFiles,
  async listeningPorts(pid) {
    const files = (await openFiles(pid)).filter(({ path }) => path.startsWith('socket:'));
    if (files.length === 0) return [];
    return (await listenersSeenBy(pid)).flatMap(({ socket, port }) =>
      files.some(({ path }) => path === socket) ? port : [],
    );
  },
  allListeners: async () => (await listenersSeenBy(process.pid)).map(({ socket }) => socket).sort(),
  async socketsAt(path) {
    const table = (await readFile('/proc/net/unix', 'utf8')).split('\n');
    return table.filter((line) => line.endsWith(` ${path}`)).map((line) => `socket:[${line.split(/\s+/)[6]}]`);
  },
  flocks: {
    async holdersOf(path) {
      const [key, table] = await Promise.all([fileKey(path), readFile('/proc/locks', 'utf8')]);
      return parseExclusiveFlocks(table).flatMap(({ file, pid }) => (file === key ? [pid] : []));
    },
    // `fdinfo` has the rows of /proc/locks for one descriptor. Reading that whole file stalls for 10 ms or more.
    isHeld: ({ handle }, pid) =>
      parseExclusiveFlocks(readProcFileNow(pid, `fdinfo/${basename(handle)}`)).some((flock) => flock.pid === pid),
  },
};
