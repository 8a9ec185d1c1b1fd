import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'wheelhouse');

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program in the project's folder with its output shown, and ends the script if it fails.
 * @param {string[]} argv
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function run([program = '', ...args], options = {}) {
  // On Windows npm is a batch file.
  const shell = process.platform === 'win32' && /^np[mx]$/.test(program);
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', shell, ...options });
  if (status !== 0) fail(`Failed: ${[program, ...args].join(' ')}${error ? ` (${error.message})` : ''}`);
}

/**
 * What a program prints, or null if it fails.
 * @param {string[]} argv
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string | null}
 */
export function tryRun([program = '', ...args], env = process.env) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, env, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : null;
}

/**
 * @param {string} program
 * @returns {string | null}
 */
export function findProgram(program) {
  return tryRun(process.platform === 'win32' ? ['where', program] : ['sh', '-c', 'command -v "$0"', program]);
}

/**
 * Real agents call home at start. Where it can be had, this prefix gives a command a network with only loopback.
 * @returns {string[]}
 */
export function withoutNetwork() {
  const isolate = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return process.platform === 'linux' && tryRun([...isolate, 'true']) !== null ? isolate : [];
}
