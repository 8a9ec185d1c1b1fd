import { open } from 'node:fs/promises';
import { basename } from 'node:path/win32';
import type { ProcessReader } from './contract';
import type { Incarnation } from './process-info';
import { parseEnvironment } from './run';
import { Unsupported } from './unsupported';
import type * as Win32 from './win32';

// Loaded on first use, since the small programs that import the platform never read a process.
const win32 = (): Promise<typeof Win32> => import('./win32');

/** Splits a command line as a C program's runtime does. Backslashes count only before a quote. */
export function splitCommandLine(line: string): string[] {
  const [first = '', program = ''] = /^((?:"[^"]*"?|[^ \t"])*)[ \t]*/.exec(line) ?? [];
  const words = line ? [program.replaceAll('"', '')] : [];
  let word: string | null = null;
  let isQuoted = false;
  let justClosed = false;
  for (const [token, slashes] of line.slice(first.length).matchAll(/(\\*)"|\\+|[^]/g)) {
    const isQuote = slashes !== undefined && slashes.length % 2 === 0;
    if (slashes !== undefined) {
      // Within quotes, two in a row stand for one.
      const isLiteral = !isQuote || (justClosed && slashes === '');
      word = (word ?? '') + slashes.slice(0, slashes.length >> 1) + (isLiteral ? '"' : '');
    } else if (isQuoted || !' \t'.includes(token)) word = (word ?? '') + token;
    else if (word !== null) {
      words.push(word);
      word = null;
    }
    justClosed = isQuote && isQuoted;
    if (isQuote) isQuoted = !isQuoted;
  }
  return word === null ? words : [...words, word];
}

/** libuv's `UV_FS_O_EXLOCK`: the file is shared with nobody, which fails while another has it open. */
const EXCLUSIVE = 0x10000000;

const jobName = ({ pid, start }: Incarnation): string => `wheelhouse-${pid}-${start}`;

const hidden = new Unsupported('Windows does not show that of another process.');
const cannotRead = (): Promise<Unsupported> => Promise.resolve(hidden);

export const windowsProcesses: ProcessReader = {
  async query(wanted) {
    const { listPids, describe } = await win32();
    return (wanted === undefined ? listPids() : [wanted]).map((pid) => {
      const found = describe(pid);
      if (!found) return null;
      const { parentPid, created, image, hasExited: zombie } = found;
      return {
        pid,
        parentPid,
        start: String(created),
        name: basename(image).toLowerCase(),
        group: 0,
        foregroundGroup: 0,
        zombie,
      };
    });
  },
  hasGroups: false,
  // A child keeps its dead parent's pid, which a new process can take, so a parent must also be the older.
  isParentOf: (parent, child) => child.parentPid === parent.pid && BigInt(parent.start) <= BigInt(child.start),
  isOwnStart: (recorded, { start }) => recorded === start,
  argumentsOf: async (pid) => splitCommandLine((await win32()).parameterOf(pid, 'commandLine') ?? ''),
  async isOurs(pid) {
    const { userOf } = await win32();
    const user = userOf(pid);
    return user === null ? null : user === userOf(process.pid);
  },
  async environmentOf(pid) {
    const [entries = ''] = (await win32()).parameterOf(pid, 'environment')?.split('\0\0') ?? [];
    return parseEnvironment(entries.split('\0'));
  },
  binaryOf: () => hidden,
  workingFolder: async (pid) => (await win32()).parameterOf(pid, 'folder')?.replace(/(?<!:)\\$/, '') ?? null,
  openFiles: cannotRead,
  listeningPorts: cannotRead,
  allListeners: cannotRead,
  socketsAt: cannotRead,
  flocks: new Unsupported('Only Linux shows who holds a file lock.'),
  isUnused: (path) =>
    open(path, EXCLUSIVE).then(
      (file) => file.close().then(() => true),
      () => false,
    ),
  jobObjects: {
    async create(owner) {
      if (!(await win32()).createJob(jobName(owner), owner.pid))
        throw new Error('Windows did not make a Job Object for the terminal.');
    },
    pidsIn: async (owner) => (await win32()).pidsInJob(jobName(owner)),
  },
};
