import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { newerNode } from './conda-forge.mjs';
import { CACHE, fail, ROOT, runStep, tryRun } from './shell.mjs';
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
async function ensureCompiler() {
  if (process.platform === 'linux') await ensurePrograms(['python3', 'make', 'g++']);
  if (process.platform === 'darwin' && tryRun(['xcode-select', '--print-path']) === null)
    fail('That needs a compiler. Run "xcode-select --install", then try again.');
}

/**
 * Runs `npm ci` in a folder unless its lock file is the one last installed.
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function installPackages(folder) {
  const lock = readFileSync(join(folder, 'package-lock.json'));
  const wanted = createHash('sha256').update(lock).digest('hex');
  const stamp = join(folder, 'node_modules', '.installed-lock');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  // The packages ship binaries, and `prepareNativeModules` compiles those that do not fit.
  await runStep('Installing packages', ['npm', 'ci', '--loglevel=error', '--ignore-scripts'], { cwd: folder });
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
    const advice = 'Install Node 22.14 or later, which needs nothing compiled, and try again.';
    // Visual Studio's build does not read CXXFLAGS.
    if (process.platform === 'win32') fail(advice);
    console.log('This Node needs SQLite compiled, which takes a few minutes, once. Node 22.14 or later skips that.');
    await ensureCompiler();
    const env = { ...process.env, CXXFLAGS: '-UNAPI_VERSION -DNAPI_EXPERIMENTAL', JOBS: 'max' };
    await runStep('Compiling SQLite', ['npm', 'run', 'build-release'], { cwd: folder, env, advice });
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
    const env = { ...process.env, npm_config_build_from_source: 'true' };
    await runStep('Compiling node-pty', ['npm', 'run', 'install'], { cwd: folderOf('node-pty'), env });
  }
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
    'fish',
    'direnv',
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
  await installPackages(join(ROOT, 'e2e', 'agents'));
  if (!newerNode()) console.log('Without Node 22.19 or micromamba, the tests of Qwen Code and Pi are skipped.');
}
