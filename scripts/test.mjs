import { join } from 'node:path';
import { findElectron, installPackages } from './dependencies.mjs';
import { fail, findProgram, ROOT, run, tryRun } from './shell.mjs';
import { ensurePrograms } from './system-packages.mjs';

const linux = process.platform === 'linux';

/** @returns {string | null} */
function findChromium() {
  const names = [
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ];
  return names.map(findProgram).find(Boolean) ?? null;
}

/**
 * Real agents call home at start, so where it can, a run gets a network with nothing but loopback.
 * @returns {string[]}
 */
function withoutNetwork() {
  const isolate = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return linux && tryRun([...isolate, 'true']) !== null ? isolate : [];
}

await ensurePrograms(['git', 'tmux', ...(linux ? ['ip', 'ps'] : [])]);
await installPackages(ROOT);
await installPackages(join(ROOT, 'e2e', 'agents'), ['--ignore-scripts']);
run(['npm', 'run', '--silent', 'lint']);
run(['npx', 'prettier', '--check', '--log-level=warn', '.']);
run(['npm', 'run', '--silent', 'types']);
run(['npm', 'run', '--silent', 'build']);

const electron = findElectron();
if (!electron && process.env.WHEELHOUSE_REQUIRE_ELECTRON) fail('Electron is required, and its binary cannot be had.');
if (!electron)
  console.log('Electron’s binary cannot be had: window specs run in Chromium, and desktop-only ones are skipped.');
const needsXvfb = linux && electron !== null;
await ensurePrograms([...(findChromium() ? [] : ['chromium']), ...(needsXvfb ? ['xvfb-run', 'xauth'] : [])]);

const isolated = withoutNetwork();
const display = needsXvfb ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'] : [];
const env = { ...process.env, TEST_ELECTRON: electron ?? '', TEST_CHROMIUM: findChromium() ?? '' };
run([...isolated, 'npx', 'vitest', 'run'], { env });
run([...isolated, ...display, 'npx', 'playwright', 'test', '--config=e2e'], { env });
