import { readFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { serial } from '../../shared/lib/serial';
import {
  isParentOf,
  parseProcStat,
  parsePsLine,
  parseWindowsLine,
  PS_COLUMNS,
  type Incarnation,
  type ProcessInfo,
} from './process-info';
import { parseEnvironment, run, type Environment } from './run';

const linux = process.platform === 'linux';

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

async function ps(...args: string[]): Promise<string[]> {
  // Without -ww, macOS cuts the last column, a program's whole path, and with it the name.
  // It exits with 1 when no process matches. A fixed zone keeps start times comparable when a laptop travels.
  const output = await run('/bin/ps', ['-ww', ...args], { env: { LC_ALL: 'C', TZ: 'UTC' }, expectedCodes: [1] });
  return output.split('\n');
}

async function query(pid?: number): Promise<(ProcessInfo | null)[]> {
  if (linux) {
    if (pid !== undefined) return [parseProcStat(readProcFileNow(pid, 'stat'))];
    const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
    return Promise.all(pids.map(async (each) => parseProcStat(await readProcFile(each, 'stat'))));
  }
  if (process.platform !== 'win32') {
    return (await ps(...(pid === undefined ? ['-A'] : ['-p', String(pid)]), '-o', PS_COLUMNS)).map(parsePsLine);
  }
  // CreationDate is in local time, which would change with the zone, and some system processes have none.
  const script =
    `Get-CimInstance Win32_Process ${pid === undefined ? '' : `-Filter 'ProcessId=${pid}'`} | ` +
    'Where-Object CreationDate | ForEach-Object ' +
    "{ '{0} {1} {2} {3}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToUniversalTime().Ticks, $_.Name }";
  return (await run('powershell.exe', ['-NoProfile', '-Command', script])).split('\n').map(parseWindowsLine);
}

const isRunning = (info: ProcessInfo | null): info is ProcessInfo => info !== null && !info.zombie;

/** Null when no such process runs; a zombie does not run. */
export async function readProcess(pid: number): Promise<ProcessInfo | null> {
  return (await query(pid)).find(isRunning) ?? null;
}

export async function listProcesses(): Promise<ProcessInfo[]> {
  return (await query()).filter(isRunning);
}

export async function incarnationOf(pid: number): Promise<Incarnation | null> {
  const info = await readProcess(pid);
  return info && { pid, start: info.start };
}

export const isSameProcess = (a: Incarnation, b: Incarnation): boolean => a.pid === b.pid && a.start === b.start;

export async function isAlive(incarnation: Incarnation): Promise<boolean> {
  return (await readProcess(incarnation.pid))?.start === incarnation.start;
}

/** The process, its parent, and so on up. */
export async function lineage(pid: number): Promise<ProcessInfo[]> {
  const chain: ProcessInfo[] = [];
  for (let info = await readProcess(pid); info; info = await readProcess(info.parentPid)) {
    const child = chain.at(-1);
    // Pid 0 is its own parent on macOS and Windows.
    if (child && (child.pid === info.pid || !isParentOf(info, child))) break;
    chain.push(info);
  }
  return chain;
}

/** The processes from `pid` up to and including `root`, or null when it does not run beneath that one. */
export async function pathToRoot(pid: number, root: Incarnation): Promise<ProcessInfo[] | null> {
  const chain = await lineage(pid);
  const index = chain.findIndex((info) => isSameProcess(info, root));
  return index < 0 ? null : chain.slice(0, index + 1);
}

/** Exact on Linux; `ps` joins arguments with spaces, so elsewhere one that holds a space is split. */
export async function readArguments(pid: number): Promise<string[]> {
  if (linux) return readProcFileNow(pid, 'cmdline').split('\0').slice(0, -1);
  if (process.platform === 'win32') return [];
  return (await ps('-p', String(pid), '-o', 'args='))[0]?.split(' ').filter(Boolean) ?? [];
}

/** Null where the system does not say. */
export async function readOwner(pid: number): Promise<number | null> {
  if (process.platform === 'win32') return null;
  const text = linux
    ? /^Uid:\s+\d+\s+(\d+)/m.exec(readProcFileNow(pid, 'status'))?.[1]
    : (await ps('-p', String(pid), '-o', 'uid='))[0];
  return text?.trim() ? Number(text) : null;
}

/** The environment that a process started with. Empty except on Linux. */
export async function readEnvironment(pid: number): Promise<Environment> {
  return linux ? parseEnvironment((await readProcFile(pid, 'environ')).split('\0')) : {};
}

/** A process and all beneath it, nearest first. */
export function withDescendants(roots: ProcessInfo[], all: ProcessInfo[]): ProcessInfo[] {
  const found = new Set(roots);
  // A set's iterator visits what is added meanwhile, so this reaches every generation.
  for (const parent of found) for (const info of all) if (isParentOf(parent, info)) found.add(info);
  return [...found];
}

export async function listTree(root: Incarnation, known?: ProcessInfo[]): Promise<ProcessInfo[]> {
  const all = known ?? (await listProcesses());
  return withDescendants(
    all.filter((info) => isSameProcess(info, root)),
    all,
  );
}

export const isShell = (info: ProcessInfo): boolean => /^(sh|bash|dash|zsh|cmd\.exe)$/.test(info.name);
