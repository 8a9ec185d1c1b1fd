import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { findElectron } from '../../scripts/dependencies.mjs';
import { testSandbox } from '../support/cockpit';
import { ROOT } from '../support/sandbox';

/** Runs a command as an ordinary user who, as on Ubuntu 24.04, can make no user namespace. The limit is private to it. */
const RESTRICTED = [
  ...['--map-root-user', 'sh', '-c'],
  'echo 1 > /proc/sys/user/max_user_namespaces && exec unshare --map-user=1000 --map-group=1000 "$@"',
  'sh',
];
const canRestrict = spawnSync('unshare', [...RESTRICTED, 'true']).status === 0;

test.runIf(canRestrict && findElectron())(
  'where Chromium’s sandbox cannot start, npm start advises and serves',
  async () => {
    const sandbox = await testSandbox();
    const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
    const start = spawn('unshare', [...RESTRICTED, process.execPath, 'scripts/start.mjs'], {
      cwd: ROOT,
      // The sandbox fails before the display is opened.
      env: { ...sandbox.env, DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH },
    });
    const exited = once(start, 'exit');
    onTestFinished(() => void start.kill());
    let said = '';
    for (const stream of [start.stdout, start.stderr]) stream.on('data', (chunk) => (said += chunk));

    await expect.poll(() => said, { timeout: 120_000 }).toMatch(/http:\S+\s/);
    expect(said).toMatch(/Building Wheelhouse…\.* \d+ s[^]*sudo chmod 4755 '.*chrome-sandbox'[^]*served for a browser/);
    const { url } = await sandbox.cli('status');
    expect(await (await fetch(url)).text()).toContain('<title>Wheelhouse');
    start.kill();
    expect(await exited).toEqual([0, null]);
  },
);
