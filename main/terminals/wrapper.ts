import { platform } from '../platform/platform';
import { orElse } from '../platform/unsupported';
import type { TerminalSpec } from './terminal';

/**
 * Asks the terminal for its status, which it gives only once it has read all that was printed before. Keys may come
 * first, so this reads until that answer or two seconds of silence.
 */
const AWAIT_TERMINAL = [
  `stty -echo -icanon -ixon min 0 time 20 && printf '\\033[5n' &&`,
  'while :; do case $(dd bs=4096 count=1; echo .) in . | *"[0n"*) break; esac; done',
].join(' ');

/**
 * The wrapper, a small shell script, is the first process of every terminal where there is a POSIX shell. It
 * - changes folder itself, since tmux expands formats in `-c` and silently starts elsewhere when that fails;
 * - hides our server, so that a `tmux kill-server` typed or run in one terminal cannot end them all;
 * - stays until the terminal has read the program's last output, since what is unread at its exit is dropped;
 *   after `LINGER_SIGNAL` it stays longer, since its own exit hangs up on children that are still tidying up.
 */
const WRAPPER = [
  'stay=0.1',
  `leave() { { sleep $stay; [ $stay = 5 ] || { ${AWAIT_TERMINAL}; } </dev/tty; } 2>/dev/null; exit $1; }`,
  'cd -- "$1" || leave 126',
  'shift',
  'unset TMUX TMUX_PANE TERM_PROGRAM_VERSION OLDPWD',
  // Keys reach the program as xterm.js sent them, so that is the terminal it talks to.
  'export TERM=xterm-256color COLORTERM=truecolor TERM_PROGRAM=Wheelhouse',
  'trap stay=5 USR1',
  'trap : INT QUIT',
  '"$@"',
  'leave $?',
].join('\n');

const sh = orElse(platform.shell.posix, undefined);

export const HAS_WRAPPER = sh !== undefined;
export const LINGER_SIGNAL = HAS_WRAPPER ? 'SIGUSR1' : undefined;

export function wrappedArgv({ argv, cwd }: TerminalSpec): string[] {
  return sh === undefined ? argv : [sh, '-c', WRAPPER, 'wheelhouse', cwd, ...argv];
}
