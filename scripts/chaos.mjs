import { findElectron, installForTests } from './dependencies.mjs';
import { fail, run, withoutNetwork } from './shell.mjs';
import { virtualDisplay } from './system-packages.mjs';

await installForTests();
run(['npm', 'run', '--silent', 'build']);

const electron = findElectron() ?? fail('The chaos check needs Electron, whose binary cannot be had.');
run([...withoutNetwork(), ...(await virtualDisplay()), 'npx', 'playwright', 'test', '--config=e2e', 'chaos.spec'], {
  env: { CHAOS_KILLS: '1000', ...process.env, TEST_ELECTRON: electron },
});
