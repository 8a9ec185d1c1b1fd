import { expect, test } from 'vitest';
import { macos } from './macos';
import { Unsupported } from './unsupported';
import { windows } from './windows';

test('evidence that a system cannot read is unsupported, not empty', async () => {
  expect(await windows.processes.openFiles(1)).toBeInstanceOf(Unsupported);
  expect(await macos.processes.allListeners()).toBeInstanceOf(Unsupported);
});

test('Windows has named pipes, and one spelling of PATH', () => {
  expect(windows.sockets.address('C:\\data\\api.sock', 'a1')).toBe('\\\\.\\pipe\\wheelhouse-a1');
  expect(windows.shell.baseEnvironment({ Path: 'C:\\bin', A: 'b' })).toEqual({ PATH: 'C:\\bin', A: 'b' });
});
