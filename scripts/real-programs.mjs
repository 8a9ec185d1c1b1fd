import { findElectron } from './dependencies.mjs';
import { fail, findProgram, runTogether, withoutNetwork } from './shell.mjs';
import { ensurePrograms, virtualDisplay } from './system-packages.mjs';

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
 * Runs a tier's served tests beside its window specs. Both need the build.
 * @param {'smoke' | 'long'} tier
 * @param {NodeJS.ProcessEnv} [variables]
 * @returns {Promise<void>}
 */
export async function testRealPrograms(tier, variables = {}) {
  const electron = findElectron();
  if (!electron && process.env.WHEELHOUSE_REQUIRE_ELECTRON) fail('Electron is required, and its binary cannot be had.');
  if (!electron)
    console.log('Electron’s binary cannot be had: window specs run in Chromium, and desktop-only ones are skipped.');
  if (!findChromium()) await ensurePrograms(['chromium']);

  const isolated = withoutNetwork();
  const display = electron ? await virtualDisplay() : [];
  await runTogether(
    [
      [...isolated, 'npx', 'vitest', 'run', `--project=${tier}`],
      [...isolated, ...display, 'npx', 'playwright', 'test', '--config=e2e', `--project=${tier}`],
    ],
    { ...process.env, ...variables, TEST_ELECTRON: electron ?? '', TEST_CHROMIUM: findChromium() ?? '' },
  );
}
