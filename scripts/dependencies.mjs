import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { CACHE, ROOT, run, tryRun } from './shell.mjs';
import { ensurePrograms } from './system-packages.mjs';

/** What better-sqlite3's own binaries need. An older runtime crashes on loading them. */
const PREBUILT_NODE_API = 10;

/**
 * @param {string} name
 * @returns {string} Wherever npm has put that package.
 */
function folderOf(name) {
  return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
}

/** @returns {Promise<void>} */
function ensureCompiler() {
  return ensurePrograms(process.platform === 'linux' ? ['python3', 'make', 'g++'] : []);
}

/**
 * Runs `npm ci` in a folder unless its lock file is the one last installed.
 * @param {string} folder
 * @param {string[]} [flags]
 * @returns {Promise<void>}
 */
export async function installPackages(folder, flags = []) {
  const lock = readFileSync(join(folder, 'package-lock.json'));
  const wanted = createHash('sha256').update(lock).digest('hex');
  const stamp = join(folder, 'node_modules', '.installed-lock');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  // node-pty ships no Linux binary.
  await ensureCompiler();
  run(['npm', 'ci', '--loglevel=error', ...flags], { cwd: folder });
  writeFileSync(stamp, wanted);
}

/**
 * Electron's binary, downloaded on first use; null when it cannot be had.
 * @returns {string | null}
 */
export function findElectron() {
  const path = tryRun([process.execPath, '-p', 'require("electron")'])?.split('\n').at(-1);
  return path && electronNodeApi(path) > 0 ? path : null;
}

/**
 * @param {string} electron
 * @returns {number} Zero if it does not run.
 */
function electronNodeApi(electron) {
  return Number(tryRun([electron, '-p', 'process.versions.napi'], { ...process.env, ELECTRON_RUN_AS_NODE: '1' }));
}

/** @returns {Promise<void>} */
async function compileSqlite() {
  const folder = folderOf('better-sqlite3');
  const binary = join(folder, 'build', 'Release', 'better_sqlite3.node');
  if (existsSync(binary)) return;
  const manifest = createHash('sha256').update(readFileSync(join(folder, 'package.json')));
  const name = `better-sqlite3-${manifest.digest('hex').slice(0, 12)}-${process.platform}-${process.arch}.node`;
  const cached = join(CACHE, name);
  if (!existsSync(cached)) {
    console.log('Compiling SQLite for this Node. That takes a few minutes, once; Node 22.14 or later skips it.');
    await ensureCompiler();
    const env = { ...process.env, CXXFLAGS: '-UNAPI_VERSION -DNAPI_EXPERIMENTAL', JOBS: 'max' };
    run(['npm', 'run', '--silent', 'build-release'], { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] });
    mkdirSync(dirname(cached), { recursive: true });
    copyFileSync(binary, `${cached}.${process.pid}`);
    renameSync(`${cached}.${process.pid}`, cached);
  }
  mkdirSync(dirname(binary), { recursive: true });
  copyFileSync(cached, binary);
}

/**
 * Makes the native modules load on this Node, and on an Electron that was put in place of the usual one.
 * @returns {Promise<void>}
 */
export async function prepareNativeModules() {
  const substitute = process.env.ELECTRON_OVERRIDE_DIST_PATH ? findElectron() : null;
  const nodeApi = Math.min(Number(process.versions.napi), substitute ? electronNodeApi(substitute) : Infinity);
  if (nodeApi < PREBUILT_NODE_API) await compileSqlite();
  if (tryRun([process.execPath, '-e', 'require("node-pty")']) === null) {
    await ensureCompiler();
    run(['npm', 'run', '--silent', 'install'], { cwd: folderOf('node-pty'), stdio: ['ignore', 'ignore', 'inherit'] });
  }
  // node-pty's package leaves its macOS helper without the execute bit.
  const helper = join(folderOf('node-pty'), 'prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper');
  if (existsSync(helper)) chmodSync(helper, 0o755);
}

/** @returns {boolean} */
export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/**
 * What the tests and the benchmark both run on: system programs, our packages, and the real agents.
 * @returns {Promise<void>}
 */
export async function installForTests() {
  const onLinux = process.platform === 'linux' ? ['ip', 'ps', 'faketime'] : [];
  await ensurePrograms([
    'git',
    'tmux',
    'python3',
    'zsh',
    'vim',
    'less',
    'htop',
    'gh',
    'openssl',
    'ssh',
    '/usr/sbin/sshd',
    ...onLinux,
  ]);
  await installPackages(ROOT);
  await installPackages(join(ROOT, 'e2e', 'agents'), ['--ignore-scripts']);
}
