import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import which from 'which';
import { CockpitError } from '../../../shared/protocol/errors';
import { readPlainCommand } from '../../core/approvals/shell/command-line';
import { expandHome } from '../../foundation/files/files';
import { shellQuote, type Environment } from '../../platform/run';
import { startDetached } from '../../platform/start';

// A program with no display to open its window on fails within this time.
const EARLY_FAILURE_MS = 1_000;

async function locate(line: string, environment: Environment): Promise<string[] | string> {
  const { argv, obstacle } = readPlainCommand(line.replace(/^~(?=\/)/, (home) => shellQuote(expandHome(home))));
  if (!argv) return obstacle;
  const [name = '', ...args] = argv;
  const program = await which(name, { path: environment.PATH, nothrow: true });
  return program ? [program, ...args] : 'names no program on your PATH';
}

/** The command line that the operator chose, or else the first of the usual ones that is installed. */
export async function chooseProgram(
  setting: string,
  chosen: string,
  usual: (string | undefined)[],
  environment: Environment,
): Promise<string[]> {
  let problem = `No ${setting} was found.`;
  for (const line of chosen ? [chosen] : usual) {
    const found = line ? await locate(line, environment) : '';
    if (typeof found !== 'string') return found;
    if (chosen) problem = `Your ${setting}, "${chosen}", ${found}.`;
  }
  throw new CockpitError('PROGRAM_NOT_FOUND', `${problem} Set its command in Settings.`);
}

export async function openWindow([program = '', ...args]: string[], cwd: string, env: Environment): Promise<void> {
  const child = startDetached(program, args, { cwd, env });
  child.unref();
  const failure = await Promise.race([
    once(child, 'exit').then(
      ([code]) => code !== 0 && `exit code ${code}`,
      (error: Error) => error.message,
    ),
    delay(EARLY_FAILURE_MS, false),
  ]);
  if (failure) throw new CockpitError('PROGRAM_FAILED', `${program} did not open: ${failure}.`);
}
