// Builds this platform's installers into release/, or with `deb` only that.
// Other arguments go to electron-builder: `--dir` leaves the app unpacked.
import { buildDeb } from './deb.mjs';
import { findElectron, installPackages } from './dependencies.mjs';
import { fail, findProgram, ROOT, run, tryRun } from './shell.mjs';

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
const given = process.argv.slice(2);
// With no certificate, the bundle is signed ad hoc: macOS shows no notifications for an unsigned one.
const signing = process.env.CSC_LINK || process.env.CSC_NAME ? [] : ['--config.mac.identity=-'];
const args = given.map((word) => (word === 'deb' ? '--dir' : word));
run(['npx', 'electron-builder', '--publish=never', ...signing, ...substituteElectron(), ...args]);
const isDebDue = given.length === 0 && process.platform === 'linux' && findProgram('dpkg-deb');
if (isDebDue || given.includes('deb')) await buildDeb();
