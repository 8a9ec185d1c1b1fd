import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { findElectron, hasDisplay, installPackages } from './dependencies.mjs';
import { ROOT, run } from './shell.mjs';

/** @returns {string[]} */
function chooseCommand() {
  const electron = hasDisplay() ? findElectron() : null;
  // Chromium refuses to run as root with its sandbox.
  if (electron) return [electron, ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const cause = hasDisplay() ? 'Electron’s binary could not be downloaded or does not run' : 'There is no display';
  console.log(`${cause}, so the cockpit is served for a browser instead.`);
  return [process.execPath, 'dist/main/cli.js', 'serve', ...process.argv.slice(2)];
}

await installPackages(ROOT);
console.log('Building Wheelhouse…');
run([process.execPath, 'scripts/build.mjs']);

const [program = '', ...args] = chooseCommand();
// Agents inherit this environment, so what npm adds for scripts is taken out again, our own tools on the PATH above all.
const PATH = process.env.PATH?.split(delimiter)
  .filter((folder) => !/node_modules[/\\]\.bin$|node-gyp-bin$/.test(folder))
  .join(delimiter);
const fromNpm = { NODE: undefined, COLOR: undefined, ...(process.env.EDITOR === 'vi' && { EDITOR: undefined }) };
// An editor's terminal may have set the last one, which would start Electron as plain Node.
const env = { ...process.env, ...fromNpm, PATH, ELECTRON_RUN_AS_NODE: undefined };
const app = spawn(program, args, { cwd: ROOT, env, stdio: 'inherit' });
app.on('exit', (code) => process.exit(code ?? 1));
process.on('SIGTERM', () => app.kill());
// The terminal sends Ctrl-C to the app as well; this only waits for it to finish.
process.on('SIGINT', () => undefined);
