import type { TerminalSpec } from './terminal';

/**
 * On POSIX a small shell is the first process of every terminal. It
 * - changes folder itself, since tmux expands formats in `-c` and silently starts elsewhere when that fails;
 * - hides our server, so that a `tmux kill-server` typed or run in one terminal cannot end them all;
 * - stays a moment after the program, because tmux can drop the last words of one that exits at once;
 *   after `STAY_SIGNAL` it stays longer, since its own exit hangs up on children that are still tidying up.
 */
export const HAS_KEEPER = process.platform !== 'win32';

export const STAY_SIGNAL = 'SIGUSR1';

const KEEPER = [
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

export function keptArgv({ argv, cwd }: TerminalSpec): string[] {
  return HAS_KEEPER ? ['/bin/sh', '-c', KEEPER, 'wheelhouse', cwd, ...argv] : argv;
}
