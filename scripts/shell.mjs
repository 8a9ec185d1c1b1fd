import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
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
 * @param {string} program
 * @returns {{ cwd: string, stdio: 'inherit', shell: boolean }}
 */
function shownFromRoot(program) {
  // On Windows npm is a batch file.
  return { cwd: ROOT, stdio: 'inherit', shell: process.platform === 'win32' && /^np[mx]$/.test(program) };
}

/**
 * Runs a program in the project's folder with its output shown, and ends the script if it fails.
 * @param {string[]} argv
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function run([program = '', ...args], options = {}) {
  const { status, error } = spawnSync(program, args, { ...shownFromRoot(program), ...options });
  if (status !== 0) fail(`Failed: ${[program, ...args].join(' ')}${error ? ` (${error.message})` : ''}`);
}

/**
 * As `run`, for a long step: it shows a dot every few seconds, and the end of the output only if it fails.
 * @param {string} label
 * @param {string[]} argv
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, advice?: string }} [options]
 * @returns {Promise<void>}
 */
export async function runStep(label, [program = '', ...args], { advice = '', ...options } = {}) {
  process.stdout.write(`${label}…`);
  const started = performance.now();
  const ticking = setInterval(() => process.stdout.write('.'), 3_000);
  const child = spawn(program, args, { ...shownFromRoot(program), ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await once(child, 'close').catch((error) => (output += String(error)));
  clearInterval(ticking);
  if (child.exitCode !== 0)
    fail(`\n${output.split('\n').slice(-40).join('\n')}\nFailed: ${[program, ...args].join(' ')}\n${advice}`);
  console.log(` ${Math.round((performance.now() - started) / 1_000)} s`);
}

/**
 * Runs programs side by side. Once all have ended, it ends the script if any failed.
 * @param {string[][]} commands
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<void>}
 */
export async function runTogether(commands, env = process.env) {
  const children = commands.map(([program = '', ...args]) => spawn(program, args, { ...shownFromRoot(program), env }));
  await Promise.all(children.map((child) => once(child, 'exit')));
  const failed = children.filter(({ exitCode }) => exitCode !== 0);
  if (failed.length > 0) fail(failed.map(({ spawnargs }) => `Failed: ${spawnargs.join(' ')}`).join('\n'));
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
