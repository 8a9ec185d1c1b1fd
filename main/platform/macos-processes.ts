import type { ProcessReader } from './contract';
import type { ProcessInfo } from './process-info';
import { runExpecting } from './run';
import { Unsupported } from './unsupported';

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

async function ps(...args: string[]): Promise<string[]> {
  // Without -ww, macOS cuts the last column, a program's whole path, and with it the name.
  // It exits with 1 when no process matches. A fixed zone keeps start times comparable when a laptop travels.
  const { output } = await runExpecting('/bin/ps', ['-ww', ...args], [1], { env: { LC_ALL: 'C', TZ: 'UTC' } });
  return output.split('\n');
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
    (await runExpecting('lsof', ['-nP', '-a', '-p', String(pid), '-Fn', ...selection], [1])).output,
  );
}

const hidden = new Unsupported('macOS does not show that of another process.');

export const macosProcesses: ProcessReader = {
  query: async (pid) =>
    (await ps(...(pid === undefined ? ['-A'] : ['-p', String(pid)]), '-o', PS_COLUMNS)).map(parsePsLine),
  hasGroups: true,
  isParentOf: (parent, child) => child.parentPid === parent.pid,
  isOwnStart: () => hidden,
  // `ps` joins arguments with spaces, so one that holds a space is split.
  argumentsOf: async (pid) => (await ps('-p', String(pid), '-o', 'args='))[0]?.split(' ').filter(Boolean) ?? [],
  async isOurs(pid) {
    const [uid] = await ps('-p', String(pid), '-o', 'uid=');
    return uid?.trim() ? Number(uid) === process.getuid?.() : null;
  },
  environmentOf: () => Promise.resolve(hidden),
  binaryOf: () => hidden,
  workingFolder: async (pid) => (await lsof(pid, '-d', 'cwd'))[0] ?? null,
  openFiles: async (pid) => (await lsof(pid)).map((path) => ({ path, handle: path })),
  listeningPorts: async (pid) =>
    (await lsof(pid, '-iTCP', '-sTCP:LISTEN')).map((name) => Number(name.split(':').at(-1))),
  allListeners: () => Promise.resolve(hidden),
  socketsAt: () => Promise.resolve(hidden),
  flocks: new Unsupported('Only Linux shows who holds a file lock.'),
};
