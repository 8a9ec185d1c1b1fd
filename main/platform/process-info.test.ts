import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseProcStat } from './linux-processes';
import { parseLsofNames } from './macos-processes';
import type { ProcessInfo } from './process-info';
import { splitCommandLine, windowsProcesses } from './windows-processes';

test('no process name can shift the fields of /proc/PID/stat', () => {
  const name = fc.array(fc.constantFrom(')', '(', ' ', 'Z', '1', '\n', ') S 9')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(name, fc.nat(), (name, start) => {
      const stat = `42 (${name}) S 7 40 39 34816 41 4194304 1 2 3 4 5 6 7 8 20 0 1 0 ${start} 9 9\n`;
      expect(parseProcStat(stat)).toEqual({
        pid: 42,
        name,
        parentPid: 7,
        group: 40,
        foregroundGroup: 41,
        start: String(start),
        zombie: false,
      });
    }),
  );
  expect(parseProcStat('')).toBeNull();
});

test('on Windows, a process that took a dead parent’s pid is not the parent', () => {
  const [parent, orphan, newcomer] = [
    { pid: 4120, parentPid: 900, start: '134000000000000001' },
    { pid: 5008, parentPid: 4120, start: '134000000000000002' },
    { pid: 4120, parentPid: 700, start: '134000000000000003' },
  ] as ProcessInfo[];
  expect(windowsProcesses.isParentOf(parent, orphan)).toBe(true);
  expect(windowsProcesses.isParentOf(newcomer, orphan)).toBe(false);
});

test('lsof’s names are read whole when it has no locale', () => {
  const output = 'p812\nfcwd\nn/Users/me/\\xe4\\xbb\\xa3\\xe7\\xa0\\x81\nf12\nn127.0.0.1:4100\n';
  expect(parseLsofNames(output)).toEqual(['/Users/me/代码', '127.0.0.1:4100']);
});

test('a Windows command line is split into the words that were quoted into it', () => {
  const quote = (word: string) => `"${word.replace(/(\\*)"/g, '$1$1\\"').replace(/(\\+)$/, '$1$1')}"`;
  const word = fc.array(fc.constantFrom(...'a \t"\\é'), { maxLength: 6 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(word), (args) => {
      expect(splitCommandLine(['"C:\\My App\\a.exe"', ...args.map(quote)].join(' '))).toEqual([
        'C:\\My App\\a.exe',
        ...args,
      ]);
    }),
  );
  expect(splitCommandLine('a.exe  b\\c "d""e" f"g h"')).toEqual(['a.exe', 'b\\c', 'd"e', 'fg h']);
});
