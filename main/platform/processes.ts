import { platform } from './platform';
import type { Incarnation, ProcessInfo } from './process-info';

const isRunning = (info: ProcessInfo | null): info is ProcessInfo => info !== null && !info.zombie;

/** Null when no such process runs; a zombie does not run. */
export async function readProcess(pid: number): Promise<ProcessInfo | null> {
  return (await platform.processes.query(pid)).find(isRunning) ?? null;
}

export async function listProcesses(): Promise<ProcessInfo[]> {
  return (await platform.processes.query()).filter(isRunning);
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
    if (child && (child.pid === info.pid || !platform.processes.isParentOf(info, child))) break;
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

/** A process and all beneath it, nearest first. */
export function withDescendants(roots: ProcessInfo[], all: ProcessInfo[]): ProcessInfo[] {
  const found = new Set(roots);
  // A set's iterator visits what is added meanwhile, so this reaches every generation.
  for (const parent of found) for (const info of all) if (platform.processes.isParentOf(parent, info)) found.add(info);
  return [...found];
}

export async function listTree(root: Incarnation, known?: ProcessInfo[]): Promise<ProcessInfo[]> {
  const all = known ?? (await listProcesses());
  return withDescendants(
    all.filter((info) => isSameProcess(info, root)),
    all,
  );
}

export const isShell = (info: ProcessInfo): boolean => /^(sh|bash|dash|zsh|fish|cmd\.exe)$/.test(info.name);
