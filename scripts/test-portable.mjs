// The tests that are meant for all three systems: the main job, the terminal conformance suite, and plain logic.
import { join } from 'node:path';
import { findElectron, installPackages } from './dependencies.mjs';
import { fail, ROOT, run, withoutNetwork } from './shell.mjs';
import { virtualDisplay } from './system-packages.mjs';

const LOGIC = [
  ...['shared/', 'renderer/', 'main/entry/desktop/', 'main/core/turns/', 'main/remote/hosts/', 'reader.test'],
  ...['main/features/background/schedules/', 'main/features/background/runs/'],
  ...['main/terminals/holder/', 'main/foundation/clock/'],
  ...(process.platform === 'win32' ? [] : ['main/platform/macos']),
];

await installPackages(ROOT);
await installPackages(join(ROOT, 'e2e', 'agents'));
run([process.execPath, 'scripts/build.mjs']);
const env = { ...process.env, TEST_ELECTRON: findElectron() ?? fail('Electron’s binary cannot be had.') };
const isolated = withoutNetwork();
run([...isolated, ...(await virtualDisplay()), 'npx', 'playwright', 'test', '--config=e2e', 'main-job.spec'], { env });
run([...isolated, 'npx', 'vitest', 'run', 'e2e/smoke/conformance']);
run([...isolated, 'npx', 'vitest', 'run', '--project=unit', ...LOGIC]);
