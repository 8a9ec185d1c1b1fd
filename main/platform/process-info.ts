import * as z from 'zod';

/** A pid alone is reused; with its start time it names one process for good. */
export const Incarnation = z.object({ pid: z.number(), start: z.string() });
export type Incarnation = z.infer<typeof Incarnation>;

export interface ProcessInfo extends Incarnation {
  name: string;
  parentPid: number;
  group: number;
  /** The process group that has the keyboard of this process's terminal; not positive without one. */
  foregroundGroup: number;
  zombie: boolean;
}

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

export const PS_COLUMNS = 'pid=,ppid=,pgid=,tpgid=,stat=,lstart=,comm=';

/** Parses a line of `ps -o PS_COLUMNS` in the C locale. */
export function parsePsLine(line: string): ProcessInfo | null {
  const match = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(.*)$/.exec(line);
  if (!match) return null;
  const [, pid, parentPid, group, foregroundGroup, state = '', start = '', command = ''] = match;
  return {
    pid: Number(pid),
    start,
    // macOS shows the first argument here, which for a login shell starts with a dash.
    name: command.slice(command.lastIndexOf('/') + 1).replace(/^-/, ''),
    parentPid: Number(parentPid),
    group: Number(group),
    foregroundGroup: Number(foregroundGroup),
    zombie: state.startsWith('Z'),
  };
}

/** Parses a line of `pid parent start name`, as we ask PowerShell to print it. Windows has no process groups. */
export function parseWindowsLine(line: string): ProcessInfo | null {
  const [, pid, parentPid, start, name = ''] = /^(\d+) (\d+) (\d+) (.*?)\r?$/.exec(line) ?? [];
  if (start === undefined) return null;
  return { pid: Number(pid), start, name, parentPid: Number(parentPid), group: 0, foregroundGroup: 0, zombie: false };
}

/**
 * Windows keeps a dead parent's pid in its children and gives it to new processes, so a parent must also be the older.
 * Elsewhere an orphan gets a new parent.
 */
export function isParentOf(parent: ProcessInfo, child: ProcessInfo, platform = process.platform): boolean {
  return child.parentPid === parent.pid && (platform !== 'win32' || BigInt(parent.start) <= BigInt(child.start));
}
