import { delimiter } from 'node:path';
import { findElectron, installForTests } from './dependencies.mjs';
import { fail, findProgram, runTogether, withoutNetwork } from './shell.mjs';
import { ensurePrograms, virtualDisplay } from './system-packages.mjs';
import { tmuxVersions } from './tmux-versions.mjs';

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

await installForTests();
await runTogether([
  ...['lint', 'types', 'build'].map((script) => ['npm', 'run', '--silent', script]),
  ['npx', 'prettier', '--check', '--log-level=warn', '.'],
]);

const electron = findElectron();
if (!electron && process.env.WHEELHOUSE_REQUIRE_ELECTRON) fail('Electron is required, and its binary cannot be had.');
if (!electron)
  console.log('Electron’s binary cannot be had: window specs run in Chromium, and desktop-only ones are skipped.');
if (!findChromium()) await ensurePrograms(['chromium']);

const isolated = withoutNetwork();
const display = electron ? await virtualDisplay() : [];
const env = {
  ...process.env,
  TEST_ELECTRON: electron ?? '',
  TEST_CHROMIUM: findChromium() ?? '',
  TEST_TMUXES: tmuxVersions().join(delimiter),
};
await runTogether(
  [
    [...isolated, 'npx', 'vitest', 'run'],
    [...isolated, ...display, 'npx', 'playwright', 'test', '--config=e2e'],
  ],
  env,
);
