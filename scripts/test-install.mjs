// Tests what users install. It takes minutes and needs the npm registry, so it is not part of `npm test`.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEB, UNPACKED } from './deb.mjs';
import { installForTests, prepareNativeModules } from './dependencies.mjs';
import { findProgram, run, withoutNetwork } from './shell.mjs';
import { virtualDisplay } from './system-packages.mjs';

// In a mount namespace of its own, whatever is written to the system's folders goes to the folder $0 instead.
const ON_OVERLAY = `set -e
for name in etc opt usr var; do
  mkdir "$0/$name" "$0/$name.work"
  mount -t overlay overlay -o "lowerdir=/$name,upperdir=$0/$name,workdir=$0/$name.work" /$name
done
apt-get -qq update
apt-get -qq install --no-install-recommends "$TEST_DEB" >/dev/null
exec "$@"`;

/**
 * @param {string} name
 * @returns {string} A folder outside the checkout, which is removed at the end.
 */
function temporaryFolder(name) {
  const folder = mkdtempSync(join(tmpdir(), name));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** @returns {Promise<string[]>} */
async function playwright() {
  return [...withoutNetwork(), ...(await virtualDisplay()), 'npx', 'playwright', 'test', '--config=e2e'];
}

/** @returns {Promise<void>} */
async function testUnpackedApp() {
  run([process.execPath, 'scripts/package.mjs', '--dir']);
  // So that nothing can be found in the checkout's node_modules.
  const outside = temporaryFolder('wheelhouse app ');
  cpSync(UNPACKED, outside, { recursive: true });
  run(await playwright(), { env: { ...process.env, TEST_PACKAGED: outside } });
}

/** @returns {Promise<void>} */
async function testDeb() {
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) return console.log('Skipped: the deb needs root and apt.');
  run([process.execPath, 'scripts/package.mjs', 'deb']);
  const variables = { TEST_DEB: DEB, TEST_PACKAGED: '/opt/Wheelhouse', TEST_UID: '65534' };
  run(['unshare', '--mount', 'sh', '-c', ON_OVERLAY, temporaryFolder('wheelhouse-overlay-'), ...(await playwright())], {
    env: { ...process.env, ...variables, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

const parts = process.argv.length > 2 ? process.argv.slice(2) : ['npm', 'app', 'deb'];
await installForTests();
// Otherwise the test of `npm start` would compile them, since its throw-away home has no cache.
await prepareNativeModules();
if (parts.includes('npm')) run(['npx', 'vitest', 'run', '--config=e2e/install/vitest.config.ts']);
if (parts.includes('app') && process.platform === 'linux') await testUnpackedApp();
if (parts.includes('deb')) await testDeb();
