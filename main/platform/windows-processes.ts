import type { ProcessReader } from './contract';
import type { ProcessInfo } from './process-info';
import { run } from './run';
import { Unsupported } from './unsupported';

/** Parses a line of `pid parent start name`, as we ask PowerShell to print it. Windows has no process groups. */
export function parseWindowsLine(line: string): ProcessInfo | null {
  const [, pid, parentPid, start, name = ''] = /^(\d+) (\d+) (\d+) (.*?)\r?$/.exec(line) ?? [];
  if (start === undefined) return null;
  return { pid: Number(pid), start, name, parentPid: Number(parentPid), group: 0, foregroundGroup: 0, zombie: false };
}

const hidden = new Unsupported('Windows does not show that of another process.');
const cannotRead = (): Promise<Unsupported> => Promise.resolve(hidden);

export const windowsProcesses: ProcessReader = {
  async query(pid) {
    // CreationDate is in local time, which would change with the zone, and some system processes have none.
    const script =
      `Get-CimInstance Win32_Process ${pid === undefined ? '' : `-Filter 'ProcessId=${pid}'`} | ` +
      'Where-Object CreationDate | ForEach-Object ' +
      "{ '{0} {1} {2} {3}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToUniversalTime().Ticks, $_.Name }";
    return (await run('powershell.exe', ['-NoProfile', '-Command', script])).split('\n').map(parseWindowsLine);
  },
  // A child keeps its dead parent's pid, which a new process can take, so a parent must also be the older.
  isParentOf: (parent, child) => child.parentPid === parent.pid && BigInt(parent.start) <= BigInt(child.start),
  isOwnStart: () => hidden,
  argumentsOf: cannotRead,
  ownerOf: cannotRead,
  environmentOf: cannotRead,
  binaryOf: () => hidden,
  workingFolder: cannotRead,
  openFiles: cannotRead,
  listeningPorts: cannotRead,
  allListeners: cannotRead,
  socketsAt: cannotRead,
  flocks: new Unsupported('Only Linux shows who holds a file lock.'),
};
