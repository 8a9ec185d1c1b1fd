import { createInterface } from 'node:readline/promises';
import { fail, findProgram, run } from './shell.mjs';

/** @typedef {'apt-get' | 'dnf' | 'pacman' | 'brew'} Manager */

/** @type {Record<Manager, string[]>} */
const INSTALL = {
  'apt-get': ['apt-get', 'install', '-y'],
  dnf: ['dnf', 'install', '-y'],
  pacman: ['pacman', '-S', '--noconfirm'],
  brew: ['brew', 'install'],
};

/**
 * The packages that are not named after their program.
 * @type {Record<string, Partial<Record<Manager, string>>>}
 */
const PACKAGES = {
  'g++': { dnf: 'gcc-c++', pacman: 'gcc' },
  faketime: { dnf: 'libfaketime', pacman: 'libfaketime' },
  gh: { pacman: 'github-cli' },
  python3: { pacman: 'python' },
  'xvfb-run': { 'apt-get': 'xvfb', dnf: 'xorg-x11-server-Xvfb', pacman: 'xorg-server-xvfb' },
  xauth: { dnf: 'xorg-x11-xauth', pacman: 'xorg-xauth' },
  'dbus-send': { 'apt-get': 'dbus-bin' },
  'gtk-sni-tray-standalone': { 'apt-get': 'haskell-gtk-sni-tray-utils' },
  ssh: { 'apt-get': 'openssh-client', dnf: 'openssh-clients', pacman: 'openssh' },
  '/usr/sbin/sshd': { 'apt-get': 'openssh-server', dnf: 'openssh-server', pacman: 'openssh' },
  ip: { 'apt-get': 'iproute2', dnf: 'iproute', pacman: 'iproute2' },
  ps: { 'apt-get': 'procps', dnf: 'procps-ng', pacman: 'procps-ng' },
};

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  return /^y/i.test(answer);
}

/**
 * Installs the programs that are missing: at once as root, otherwise after asking. If it may not, it prints the command.
 * @param {string[]} programs
 * @returns {Promise<void>}
 */
export async function ensurePrograms(programs) {
  const missing = programs.filter((program) => !findProgram(program));
  if (missing.length === 0) return;
  const manager = /** @type {Manager[]} */ (Object.keys(INSTALL)).find((name) => findProgram(name));
  if (!manager) fail(`Please install: ${missing.join(', ')}`);

  const isRoot = process.getuid?.() === 0;
  const install = [...INSTALL[manager], ...missing.map((program) => PACKAGES[program]?.[manager] ?? program)];
  const steps = (manager === 'apt-get' ? [['apt-get', 'update'], install] : [install]).map((step) =>
    isRoot || manager === 'brew' ? step : ['sudo', ...step],
  );
  const command = steps.map((step) => step.join(' ')).join(' && ');
  if (!isRoot && !(await agrees(`Missing: ${missing.join(', ')}. Run "${command}"?`))) {
    fail(`Missing: ${missing.join(', ')}. Run this, then try again:\n\n  ${command}\n`);
  }
  for (const step of steps) run(step, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/**
 * On Linux, the prefix that gives a command a display of its own.
 * @returns {Promise<string[]>}
 */
export async function virtualDisplay() {
  if (process.platform !== 'linux') return [];
  await ensurePrograms(['xvfb-run', 'xauth']);
  return ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'];
}
