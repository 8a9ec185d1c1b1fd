import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DataFolder } from './data-folder';
import { replaceFile } from './files';
import { shellQuote } from './run';

/** Programs that agents depend on. They are copied, so that they work while the app is closed or being updated. */
const STANDALONE_PROGRAMS = ['hook', 'practice-agent', 'acp-holder', 'mcp', 'job-log'];

function posixLauncher(folder: DataFolder, cli: string): string {
  return `#!/bin/sh
# Written by Wheelhouse at each start. The variable makes Electron's binary act as Node.
export ELECTRON_RUN_AS_NODE=1
[ -n "$WHEELHOUSE_HOME" ] || export WHEELHOUSE_HOME=${shellQuote(folder.home)}
case "$1" in
  ${STANDALONE_PROGRAMS.join('|')}) script=${shellQuote(folder.bin)}/$1.mjs; shift ;;
  *) script=${shellQuote(cli)} ;;
esac
exec ${shellQuote(process.execPath)} "$script" "$@"
`;
}

function windowsLauncher(cli: string): string {
  const literal = (path: string): string => `"${path.replaceAll('%', '%%')}"`;
  return [
    '@echo off',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `set script=${literal(cli)}`,
    ...STANDALONE_PROGRAMS.map((name) => `if "%~1"=="${name}" set script="%~dp0${name}.mjs"`),
    `${literal(process.execPath)} %script% %*`,
  ].join('\r\n');
}

/** Writes `bin/wheelhouse`: a path that stays the same when the app moves, and needs no Node on PATH. */
export async function installLauncher(folder: DataFolder, programsFolder: string): Promise<void> {
  for (const name of STANDALONE_PROGRAMS) {
    await replaceFile(join(folder.bin, `${name}.mjs`), await readFile(join(programsFolder, `${name}.mjs`)));
  }
  const cli = join(programsFolder, 'cli.js');
  const script = process.platform === 'win32' ? windowsLauncher(cli) : posixLauncher(folder, cli);
  await replaceFile(folder.launcher, script, 0o700);
}
