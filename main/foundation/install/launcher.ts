import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellQuote } from '../../platform/run';
import type { DataFolder } from '../files/data-folder';
import { replaceFile } from '../files/files';
import { keepApp, type Runtime } from './kept-app';

/** Programs that agents depend on. They are copied, so that they work while the app is closed or being updated. */
const STANDALONE_PROGRAMS = ['hook', 'practice-agent', 'acp-holder', 'codex-proxy', 'mcp', 'job-log'];

/** Uses the first of `runtimes` that is still there, and failing that any Node. */
export function posixLauncher(folder: DataFolder, runtimes: Runtime[]): string {
  const choices = runtimes.map(
    ({ binary, programs }) =>
      `[ -x "$binary" ] || { binary=${shellQuote(binary)}; script=${shellQuote(join(programs, 'cli.js'))}; }`,
  );
  return `#!/bin/sh
# Written by Wheelhouse at each start. The variable makes Electron's binary act as Node.
export ELECTRON_RUN_AS_NODE=1
[ -n "$WHEELHOUSE_HOME" ] || export WHEELHOUSE_HOME=${shellQuote(folder.home)}
binary=
${choices.join('\n')}
case "$1" in
  ${STANDALONE_PROGRAMS.join('|')}) script=${shellQuote(folder.bin)}/$1.mjs; shift ;;
esac
[ -x "$binary" ] || { [ -f "$script" ] && binary=$(command -v node); } || {
  echo 'wheelhouse: The app was moved or removed. Start it once, and this command works again.' >&2
  exit 1
}
exec "$binary" "$script" "$@"
`;
}

/**
 * A path in a batch file. cmd.exe reads those in the console's code page, not as UTF-8, so the user's folder, where
 * other letters than ASCII are likeliest, is named by its variable.
 */
export function batchPath(path: string, profile = process.env.USERPROFILE): string {
  const inProfile = profile !== undefined && path.toLowerCase().startsWith(`${profile.toLowerCase()}\\`);
  return `${inProfile ? '%USERPROFILE%' : ''}${path.slice(inProfile ? profile.length : 0).replaceAll('%', '%%')}`;
}

/** `%*` cannot be shifted, so here the standalone programs also get their own name, and ignore it. */
function windowsLauncher(folder: DataFolder, { binary, programs }: Runtime): string {
  return [
    '@echo off',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `if not defined WHEELHOUSE_HOME set "WHEELHOUSE_HOME=${batchPath(folder.home)}"`,
    `set "script=${batchPath(join(programs, 'cli.js'))}"`,
    ...STANDALONE_PROGRAMS.map((name) => `if "%~1"=="${name}" set "script=%~dp0${name}.mjs"`),
    `"${batchPath(binary)}" "%script%" %*`,
  ].join('\r\n');
}

export const launcherFiles = ({ bin, launcher }: DataFolder): string[] => [
  launcher,
  ...STANDALONE_PROGRAMS.map((name) => join(bin, `${name}.mjs`)),
];

/** Writes `bin/wheelhouse`: a path that stays the same when the app moves, and needs no Node on PATH. */
export async function installLauncher(folder: DataFolder, programs: string): Promise<void> {
  for (const name of STANDALONE_PROGRAMS) {
    const [program, copy] = [await readFile(join(programs, `${name}.mjs`)), join(folder.bin, `${name}.mjs`)];
    // So that a nearly full disk does not stop the start.
    if (!(await readFile(copy).catch(() => null))?.equals(program)) await replaceFile(copy, program);
  }
  const own = { binary: process.execPath, programs };
  if (process.platform === 'win32') return replaceFile(folder.launcher, windowsLauncher(folder, own), 0o700);
  // Without the copy for now, since an older one is about to be deleted.
  await replaceFile(folder.launcher, posixLauncher(folder, [own]), 0o700);
  const kept = await keepApp(own, join(folder.home, 'runtime'));
  if (kept) await replaceFile(folder.launcher, posixLauncher(folder, [kept, own]), 0o700);
}
