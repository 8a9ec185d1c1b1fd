import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import { findElectron, hasDisplay, installPackages, prepareNativeModules } from './dependencies.mjs';
import { fail, ROOT, runStep, tryRun } from './shell.mjs';

/**
 * Runs the cockpit, and ends this script with it unless it failed with a message that matches `recoverable`.
 * @param {string[]} argv
 * @param {RegExp} [recoverable]
 * @returns {Promise<void>}
 */
async function runCockpit([program = '', ...args], recoverable) {
  // Agents inherit this environment, so what npm adds for scripts is taken out again, our own tools on the PATH above all.
  const PATH = process.env.PATH?.split(delimiter)
    .filter((folder) => !/node_modules[/\\]\.bin$|node-gyp-bin$/.test(folder))
    .join(delimiter);
  const fromNpm = { NODE: undefined, COLOR: undefined, ...(process.env.EDITOR === 'vi' && { EDITOR: undefined }) };
  // An editor's terminal may have set the last one, which would start Electron as plain Node.
  const env = { ...process.env, ...fromNpm, PATH, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(program, args, { cwd: ROOT, env, stdio: ['inherit', 'inherit', recoverable ? 'pipe' : 'inherit'] });
  process.on('SIGTERM', () => app.kill());
  // The terminal sends Ctrl-C to the app as well; this only waits for it to finish.
  process.on('SIGINT', () => undefined);
  let lastWords = '';
  app.stderr?.on('data', (chunk) => (lastWords = `${lastWords}${chunk}`.slice(-4_000))).pipe(process.stderr);
  // Its last words can come after its exit, and a child that outlives it can keep the pipe open.
  const closed = once(app, 'close');
  await once(app, 'exit');
  await Promise.race([closed, once(AbortSignal.timeout(1_000), 'abort')]);
  if (app.exitCode === 0 || !recoverable?.test(lastWords)) process.exit(app.exitCode ?? 1);
}

/**
 * macOS shows notifications and a badge only for a signed bundle, and npm's Electron has just its binary signed.
 * @param {string} electron
 * @returns {void}
 */
function signBundle(electron) {
  const bundle = join(electron, '../../..');
  if (tryRun(['codesign', '--verify', bundle]) !== null) return;
  if (tryRun(['codesign', '--force', '--deep', '--sign', '-', bundle]) === null)
    console.log(`codesign could not sign ${bundle}, so macOS may show no notifications.`);
}

/** @returns {Promise<string>} Why there can be no window. */
async function runDesktop() {
  if (!hasDisplay()) return 'There is no display';
  console.log('Finding Electron, which is downloaded the first time…');
  const electron = findElectron();
  if (!electron) return 'Electron’s binary could not be downloaded or does not run';
  if (process.platform === 'darwin') signBundle(electron);
  // Chromium refuses to run as root with its sandbox.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  await runCockpit(
    [electron, ROOT, ...flags],
    process.platform === 'linux' ? /SUID sandbox|No usable sandbox/ : undefined,
  );
  const helper = `'${join(dirname(electron), 'chrome-sandbox').replaceAll("'", `'\\''`)}'`;
  console.log(`
Chromium’s sandbox needs user namespaces, which this system restricts, as Ubuntu 24.04 does. To get the window, run
this once, and then "npm start" again:

  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}

Or install the deb that "npm run package -- deb" builds.
`);
  return 'The window could not start';
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major * 100 + minor < 2019) fail(`This is Node ${process.versions.node}. Install 22.14 or later from nodejs.org.`);

await installPackages(ROOT);
await prepareNativeModules();
await runStep('Building Wheelhouse', [process.execPath, 'scripts/build.mjs', '--no-native-modules']);
console.log(`${await runDesktop()}, so the cockpit is served for a browser instead.`);
await runCockpit([process.execPath, 'dist/main/cli.js', 'serve', ...process.argv.slice(2)]);
