import { basename } from 'node:path';
import type { ProcessReader } from './contract';
import type * as Darwin from './darwin';
import type { ProcessInfo } from './process-info';
import { parseEnvironment, runExpecting, type Environment } from './run';
import { Unsupported } from './unsupported';

// Loaded on first use, since the small programs that import the platform never read a process.
const darwin = (): Promise<typeof Darwin> => import('./darwin');

const KERN_PROC_ALL = [1, 14, 0];
const KERN_PROC_PID = [1, 14, 1];
const KERN_PROCARGS2 = [1, 49];

/** In `struct kinfo_proc`, on Intel and Apple silicon alike. */
const KINFO = {
  size: 648,
  start: 0,
  state: 36,
  pid: 40,
  name: 243,
  uid: 420,
  parent: 560,
  group: 564,
  foreground: 576,
};
const MAX_NAME_BYTES = 16;
const SZOMB = 5;

/** As `ps -o lstart` prints it in the C locale and UTC, which is what Claude Code records. */
function startText(seconds: number): string {
  const [weekday, day = '', month, year, time] = new Date(seconds * 1_000).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day.replace(/^0/, ' ')} ${time} ${year}`;
}

/** `KERN_PROCARGS2` gives the number of arguments, the path that was run, padding, the arguments and the environment. */
function parseArguments(raw: Buffer): { path: string; args: string[]; environment: Environment } {
  const [, path = '', rest] = /^([^\0]*)\0+([^]*)\0/.exec(raw.toString('utf8', 4)) ?? [];
  const strings = rest?.split('\0') ?? [];
  const args = strings.splice(0, raw.length < 4 ? 0 : raw.readInt32LE());
  // A program that sets its title blanks its arguments. The loader's own strings follow the environment.
  const [variables = ''] = strings.join('\0').replace(/^\0+/, '').split('\0\0');
  return { path, args, environment: parseEnvironment(variables.split('\0')) };
}

function describe(record: Buffer, { sysctl }: typeof Darwin): ProcessInfo {
  const pid = record.readInt32LE(KINFO.pid);
  return {
    pid,
    start: startText(Number(record.readBigInt64LE(KINFO.start))),
    // The record names a link's target, such as `codex-aarch64-ap`. Few names are ever asked for, and each takes a call.
    get name(): string {
      const [inRecord = ''] = record.toString('utf8', KINFO.name, KINFO.name + MAX_NAME_BYTES).split('\0');
      return basename(parseArguments(sysctl(...KERN_PROCARGS2, pid)).path) || inRecord;
    },
    parentPid: record.readInt32LE(KINFO.parent),
    group: record.readInt32LE(KINFO.group),
    foregroundGroup: record.readInt32LE(KINFO.foreground),
    zombie: record[KINFO.state] === SZOMB,
  };
}

const startedWith = async (pid: number): Promise<ReturnType<typeof parseArguments>> =>
  parseArguments((await darwin()).sysctl(...KERN_PROCARGS2, pid));

/** An app that Finder starts has no locale, and lsof then writes each byte beyond ASCII as `\xNN`. */
const unescapeBytes = (name: string): string =>
  name.replace(/(\\x[89a-f][0-9a-f])+/g, (bytes) => Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString());

/** The names in the output of `lsof -Fn`. */
export function parseLsofNames(output: string): string[] {
  return output.split('\n').flatMap((line) => (line.startsWith('n') ? [unescapeBytes(line.slice(1))] : []));
}

/** It exits with 1 when nothing matches. */
const lsof = async (...args: string[]): Promise<string> =>
  (await runExpecting('lsof', ['-nP', ...args], [1], { env: { PATH: '/usr/sbin:/usr/bin' } })).output;

const namesOpenIn = async (pid: number, ...selection: string[]): Promise<string[]> =>
  parseLsofNames(await lsof('-a', '-p', String(pid), '-Fn', ...selection));

const hidden = new Unsupported('macOS does not show that of another process.');

export const macosProcesses: ProcessReader = {
  async query(pid) {
    const system = await darwin();
    const table = system.sysctl(...(pid === undefined ? KERN_PROC_ALL : [...KERN_PROC_PID, pid]));
    return Array.from({ length: table.length / KINFO.size }, (_record, at) =>
      describe(table.subarray(at * KINFO.size), system),
    );
  },
  hasGroups: true,
  isParentOf: (parent, child) => child.parentPid === parent.pid,
  isOwnStart: (recorded, { start }) => recorded === start,
  argumentsOf: async (pid) => (await startedWith(pid)).args,
  async isOurs(pid) {
    const record = (await darwin()).sysctl(...KERN_PROC_PID, pid);
    return record.length > 0 ? record.readUInt32LE(KINFO.uid) === process.getuid?.() : null;
  },
  // That of one of Apple's own programs, such as /bin/zsh, may be withheld, and is then empty.
  environmentOf: async (pid) => (await startedWith(pid)).environment,
  binaryOf: () => hidden,
  workingFolder: async (pid) => (await namesOpenIn(pid, '-d', 'cwd'))[0] ?? null,
  openFiles: async (pid) => (await namesOpenIn(pid)).map((path) => ({ path, handle: path })),
  listeningPorts: async (pid) =>
    (await namesOpenIn(pid, '-iTCP', '-sTCP:LISTEN')).map((name) => Number(name.split(':').at(-1))),
  allListeners: () => Promise.resolve(hidden),
  socketsAt: () => Promise.resolve(hidden),
  // macOS does not show who holds a lock, so whoever has its file open counts.
  flocks: {
    holdersOf: async (path) => (await lsof('-t', '--', path)).split('\n').filter(Boolean).map(Number),
    isHeld: () => true,
  },
};
