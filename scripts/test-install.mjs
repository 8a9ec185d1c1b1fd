// Tests what users install. It takes minutes and needs the npm registry, so it is not part of `npm test`.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installForTests } from './dependencies.mjs';
import { ROOT, run, withoutNetwork } from './shell.mjs';
import { virtualDisplay } from './system-packages.mjs';

/** @returns {Promise<void>} */
async function testUnpackedApp() {
  run([process.execPath, 'scripts/package.mjs', '--dir']);
  // Outside the checkout, so that nothing can be found in its node_modules.
  const outside = mkdtempSync(join(tmpdir(), 'wheelhouse app '));
  process.on('exit', () => rmSync(outside, { recursive: true, force: true }));
  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  cpSync(join(ROOT, 'release', unpacked), outside, { recursive: true });
  run([...withoutNetwork(), ...(await virtualDisplay()), 'npx', 'playwright', 'test', '--config=e2e'], {
    env: { ...process.env, TEST_PACKAGED: outside },
  });
}

const only = process.argv[2];
await installForTests();
if (only !== 'app') run(['npx', 'vitest', 'run', '--config=e2e/install/vitest.config.ts']);
if (only !== 'npm' && process.platform === 'linux') await testUnpackedApp();
