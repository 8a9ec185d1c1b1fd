import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';

test('for Windows, a batch file goes through cmd.exe with its arguments quoted', async () => {
  // The library reads the platform as it loads.
  const folder = mkdtempSync(join(tmpdir(), 'my tools'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const shim = join(folder, 'claude.cmd');
  writeFileSync(shim, '');
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const { ptyCommand } = await import('./pty-command');
  expect(ptyCommand([shim, 'say "a" & b'])).toEqual({
    program: 'cmd.exe',
    args: expect.stringContaining(`/s /c ""${shim}" "say ""a"" & b""`),
  });
});
