import { platform } from '../platform/platform';
import { orElse } from '../platform/unsupported';
import type { TerminalSpec } from './terminal';

/**
 * The wrapper, a small shell script, is the first process of every terminal where there is a POSIX shell. It
 * - changes folder itself, since tmux expands formats in `-c` and silently starts elsewhere when that fails;
 * - hides our server, so that a `tmux kill-server` typed or run in one terminal cannot end them all;
 * - stays a moment after the program, because tmux can drop the last output of one that exits at once;
 *   after `LINGER_SIGNAL` it stays longer, since its own exit hangs up on children that are still tidying up.
 */
const WRAPPER = [
  'cd -- "$1" || { sleep 0.1; exit 126; }',
  'shift',
  'unset TMUX TMUX_PANE TERM_PROGRAM_VERSION OLDPWD',
  // Keys reach the program as xterm.js sent them, so that is the terminal it talks to.
  'export TERM=xterm-256color COLORTERM=truecolor TERM_PROGRAM=Wheelhouse',
  'stay=0.1',
  'trap stay=5 USR1',
  'trap : INT QUIT',
  '"$@"',
  'code=$?',
  '{ sleep $stay; } 2>/dev/null',
  'exit $code',
].join('\n');

const sh = orElse(platform.shell.posix, undefined);

export const HAS_WRAPPER = sh !== undefined;
export const LINGER_SIGNAL = HAS_WRAPPER ? 'SIGUSR1' : undefined;

export function wrappedArgv({ argv, cwd }: TerminalSpec): string[] {
  return sh === undefined ? argv : [sh, '-c', WRAPPER, 'wheelhouse', cwd, ...argv];
}
