import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { platform } from '../../main/platform/platform';
import { listProcesses } from '../../main/platform/processes';
import { Unsupported } from '../../main/platform/unsupported';
import { TmuxHost } from '../../main/terminals/tmux/tmux-host';
import { testSandbox } from '../support/cockpit';

const [OLD, NEW] = process.env.TEST_TMUXES?.split(delimiter) ?? [];

/** A terminal in the older tmux, which is then upgraded as Homebrew does it, where a server's binary does not show. */
async function upgradeUnderTerminal() {
  const hiding = vi.spyOn(platform.processes, 'binaryOf').mockReturnValue(new Unsupported('As on macOS.'));
  onTestFinished(() => hiding.mockRestore());
  const { home, env } = await testSandbox();
  const folder = dataFolder(env);
  mkdirSync(folder.bin, { recursive: true });
  const [installed, cellar] = ['tmux', 'old-tmux'].map((name) => join(home, name));
  // conda-forge's builds find their libraries only from their own folder.
  writeFileSync(cellar, `#!/bin/sh\nexec ${OLD} "$@"\n`, { mode: 0o755 });
  symlinkSync(cellar, installed);
  const start = () => TmuxHost.start(installed, folder, env);
  const host = await start();
  const { incarnation } = await host.open({ name: 'kept', argv: ['cat'], cwd: home, environment: env });
  await host.close();
  rmSync(installed);
  symlinkSync(NEW, installed);
  async function expectTerminal() {
    const again = await start();
    expect(again.recovered.get('kept')?.incarnation).toEqual(incarnation);
    await again.close();
  }
  return { folder, cellar, start, expectTerminal };
}

test.skipIf(!NEW)('a server is reached with its own version of tmux, or else left alone', async () => {
  const { folder, cellar, start, expectTerminal } = await upgradeUnderTerminal();
  await expectTerminal();
  rmSync(cellar);
  await expectTerminal();

  const copy = readFileSync(folder.tmuxCopy);
  rmSync(folder.tmuxCopy);
  await expect(start()).rejects.toMatchObject({ code: 'TMUX_VERSION', message: expect.stringContaining('tmux 3.4') });
  writeFileSync(cellar, copy, { mode: 0o755 });
  await expectTerminal();
});

test.skipIf(!NEW)('a client that hangs on a server of an unknown version is given up and ended', async () => {
  const { folder, start } = await upgradeUnderTerminal();
  const { pid, start: started } = JSON.parse(readFileSync(folder.tmuxServerRecord, 'utf8'));
  writeFileSync(folder.tmuxServerRecord, JSON.stringify({ pid, start: started }));
  await expect(start()).rejects.toMatchObject({ code: 'TMUX_TIMEOUT' });
  const clients = async () =>
    (await Promise.all((await listProcesses()).map(({ pid }) => platform.processes.argumentsOf(pid)))).filter(
      (args) => args.includes(folder.tmuxSocket) && args.includes('attach'),
    );
  await expect.poll(clients).toEqual([]);
});
