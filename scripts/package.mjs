// Builds this platform's installers into release/. Arguments go to electron-builder: `--dir` leaves the app unpacked.
import { findElectron, installPackages } from './dependencies.mjs';
import { fail, ROOT, run, tryRun } from './shell.mjs';

/** @returns {string[]} */
function substituteElectron() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!folder) return [];
  const electron = findElectron() ?? fail(`The Electron in ${folder} does not run.`);
  const version = tryRun([electron, '-p', 'process.versions.electron'], { ...process.env, ELECTRON_RUN_AS_NODE: '1' });
  return [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
}

await installPackages(ROOT);
run([process.execPath, 'scripts/build.mjs']);
run(['npx', 'electron-builder', '--publish=never', ...substituteElectron(), ...process.argv.slice(2)]);
