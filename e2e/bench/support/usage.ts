import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

const TICK_MS = 10;

/** A process can end between being listed and being read. */
function unlessGone<Value>(read: () => Value, otherwise: Value) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const readProc = (pid: number | string, file: string) =>
  unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'), '');

function readStat(pid: string) {
  const [, name, rest] = /\((.*)\) (.*)/s.exec(readProc(pid, 'stat')) ?? [];
  if (!rest) return [];
  const fields = rest.split(' ').map(Number);
  // A child's time and page faults are added to its parent's when it ends.
  const cpuMs = (fields[11] + fields[12] + fields[13] + fields[14]) * TICK_MS;
  return [{ pid: Number(pid), name, parent: fields[1], cpuMs, endedChildrenFaults: fields[8] }];
}

/** One of the programs that agents start from our data folder, such as the MCP server. */
const isOurProgram = (pid: number) => /\/data\/bin\/[\w-]+\.(mjs|pl)\0/.test(readProc(pid, 'cmdline'));

/**
 * What an app's processes use: all beneath it but the floor's shell, its tmux server with each pane's wrapper and
 * filter, and our programs within the panes.
 */
export function usage(app: number, tmuxServer?: number) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readStat);
  const counted = all.filter(({ pid }) => pid === app);
  for (const { pid } of counted) counted.push(...all.filter(({ parent, name }) => parent === pid && name !== 'bash'));
  counted.push(...all.filter(({ pid, parent }) => pid === tmuxServer || parent === tmuxServer));
  const inPanes = all.filter(({ parent }) => parent === tmuxServer);
  for (const { pid } of inPanes) inPanes.push(...all.filter(({ parent }) => parent === pid));
  // A sleeping MCP server is a shell that waits for `dd`.
  const isOurs = ({ pid, name, parent }: (typeof all)[number]) => isOurProgram(name === 'dd' ? parent : pid);
  counted.push(...inPanes.filter((each) => each.parent !== tmuxServer && isOurs(each)));

  const sum = (amount: (process: (typeof all)[number]) => number) =>
    counted.reduce((total, each) => total + amount(each), 0);
  const kilobytes = (pid: number, field = 'Pss') =>
    Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0);
  return {
    cpuMs: sum(({ cpuMs }) => cpuMs),
    /** Changes when any process is started, however briefly it lives. */
    family: counted.map(({ pid, endedChildrenFaults }) => `${pid}:${endedChildrenFaults}`).join(),
    megabytes: () => sum(({ pid }) => kilobytes(pid)) / 1024,
    /** In megabytes, by process name. */
    shares: (field: 'Pss' | 'Pss_Anon' = 'Pss') =>
      counted.reduce<Record<string, number>>((shares, { pid, name }) => {
        const role = /--type=([\w-]+)/.exec(readProc(pid, 'cmdline'))?.[1] ?? name;
        return { ...shares, [role]: Math.round(((shares[role] ?? 0) + kilobytes(pid, field) / 1024) * 10) / 10 };
      }, {}),
    descriptors: () => sum(({ pid }) => unlessGone(() => readdirSync(`/proc/${pid}/fd`).length, 0)),
  };
}

export const SETTLE_MS = 15_000;
const IDLE_MS = 30_000;

/** What an app uses while it is left alone. */
export async function idleUsage(app: number, tmuxServer?: number) {
  await delay(SETTLE_MS);
  const before = usage(app, tmuxServer);
  await delay(IDLE_MS);
  const after = usage(app, tmuxServer);
  return {
    megabytes: after.megabytes(),
    shares: after.shares(),
    /** Unlike the rest of PSS, this does not move with what else runs on the machine. */
    anonymous: Object.values(after.shares('Pss_Anon')).reduce((sum, each) => sum + each),
    percent: (100 * (after.cpuMs - before.cpuMs)) / IDLE_MS,
    spawned: after.family !== before.family,
  };
}
