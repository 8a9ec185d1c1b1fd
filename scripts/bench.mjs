import { findElectron, installForTests } from './dependencies.mjs';
import { fail, findProgram, run, withoutNetwork } from './shell.mjs';
import { ensurePrograms, virtualDisplay } from './system-packages.mjs';

if (process.platform !== 'linux') fail('The benchmark reads /proc, so it runs on Linux only.');
await installForTests();
// The soak's tray, which only Debian and its relatives package.
if (findProgram('apt-get')) await ensurePrograms(['dbus-daemon', 'dbus-send', 'gtk-sni-tray-standalone']);
run(['npm', 'run', '--silent', 'build']);

const electron = findElectron() ?? fail('The benchmark needs Electron, whose binary cannot be had.');
const vitest = ['npx', 'vitest', 'run', '--no-file-parallelism', ...process.argv.slice(2)];
run([...withoutNetwork(), ...(await virtualDisplay()), ...vitest], {
  env: { ...process.env, TEST_BENCH: '1', TEST_ELECTRON: electron },
});
