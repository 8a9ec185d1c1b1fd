import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Runtime } from '../../platform/contract';
import { posixInstaller } from '../../platform/posix';
import { batchPath } from '../../platform/windows-install';
import { dataFolder, prepareDataFolder } from '../files/data-folder';
import { keepApp } from './kept-app';

function scene() {
  const root = mkdtempSync(join(tmpdir(), 'wh it’s '));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = dataFolder({ WHEELHOUSE_HOME: join(root, 'data') });
  prepareDataFolder(folder);
  writeFileSync(join(folder.bin, 'hook.mjs'), 'console.log("hooked by Node")');
  return {
    root,
    store: join(folder.home, 'runtime'),
    /** Laid out as a packaged app, with a binary that says its name and its script's. */
    app(name: string): Runtime {
      const [binary, programs] = [join(root, name, 'app'), join(root, name, 'resources/main')];
      mkdirSync(programs, { recursive: true });
      writeFileSync(join(programs, `chunk-${name}.js`), '');
      writeFileSync(binary, `#!/bin/sh\necho ${name} "\${1##*/}"`, { mode: 0o755 });
      return { binary, programs };
    },
    launch(runtimes: Runtime[], word: string) {
      writeFileSync(
        folder.launcher,
        posixInstaller.launcherScript({
          ...folder,
          standalone: ['hook'],
          runtimes: [runtimes[0], ...runtimes.slice(1)],
        }),
        { mode: 0o700 },
      );
      const { stdout, stderr } = spawnSync(folder.launcher, [word], { env: { PATH: root }, encoding: 'utf8' });
      return (stdout + stderr).trim();
    },
  };
}

test.runIf(process.platform === 'linux')('a kept copy outlasts a move, and an update replaces it', async () => {
  const { root, store, app, launch } = scene();
  const first = app('first');
  const kept = (await keepApp(first, store))!;
  renameSync(join(root, 'first'), join(root, 'moved'));
  expect(launch([kept, first], 'hook')).toBe('first hook.mjs');
  expect(launch([kept, first], 'status')).toBe('first cli.js');
  // `serve` can run from the copy, and must not delete it.
  expect(await keepApp(kept, store)).toBeNull();
  expect(launch([kept], 'hook')).toBe('first hook.mjs');

  const second = app('second');
  expect(launch([(await keepApp(second, store))!], 'hook')).toBe('second hook.mjs');
  expect(readdirSync(store)).toHaveLength(1);
  expect(launch([kept, second], 'hook')).toBe('second hook.mjs');
});

test('Node itself is not copied', async () => {
  const { store, app } = scene();
  expect(await keepApp({ ...app('checkout'), binary: process.execPath }, store)).toBeNull();
});

test('with its runtime gone, a hook uses any Node, and otherwise the launcher says what to do', () => {
  const { root, launch } = scene();
  const gone = [{ binary: join(root, 'gone'), programs: root }];
  expect(launch(gone, 'hook')).toContain('Start it once');
  symlinkSync(process.execPath, join(root, 'node'));
  expect(launch(gone, 'hook')).toBe('hooked by Node');
  expect(launch(gone, 'status')).toContain('Start it once');
});

test('a batch file names the user’s folder by its variable, and doubles percent signs', () => {
  expect(batchPath('c:\\users\\José\\100%\\app.exe', 'C:\\Users\\José')).toBe('%USERPROFILE%\\100%%\\app.exe');
  expect(batchPath('C:\\Users\\Joanna\\app.exe', 'C:\\Users\\Jo')).toBe('C:\\Users\\Joanna\\app.exe');
});
