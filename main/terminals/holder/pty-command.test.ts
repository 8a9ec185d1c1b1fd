import { expect, onTestFinished, test, vi } from 'vitest';

test('for Windows, a batch file goes through cmd.exe with its arguments quoted', async () => {
  // The library reads the platform as it loads.
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const { ptyCommand } = await import('./pty-command');
  expect(ptyCommand(['C:\\My Tools\\claude.cmd', 'say "a" & b'])).toEqual({
    program: 'cmd.exe',
    args: expect.stringContaining('/s /c ""C:\\My Tools\\claude.cmd" "say ""a"" & b""'),
  });
});
