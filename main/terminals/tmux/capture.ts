// Before 3.6, tmux never frees what `capture-pane -p` prints for a control client, and the server lives for weeks.
// So a capture goes by way of a buffer, which is deleted in the same command line.
import type { TmuxCommand } from './quote';

// tmux 3.3a escapes a buffer that it shows, and later ones do not. How this ending comes back tells which.
const PROBE = '|\\';
const LETTERS: Record<string, string> = { a: '\x07', b: '\b', t: '\t', v: '\v', f: '\f', r: '\r' };

const isLeaking = (command: TmuxCommand): boolean =>
  command[0] === 'capture-pane' && command[1] === '-p' && !command.includes('-P');

function unescape(text: string): string {
  const bytes = Buffer.from(text)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_escape, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (LETTERS[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

function capturedLines(shown: string[]): string[] {
  const text = shown.join('\n');
  return (text.endsWith(PROBE) ? text : unescape(text)).slice(0, -PROBE.length).replace(/\n$/, '').split('\n');
}

/** The commands to send instead, and how to map their replies back. */
export function withoutLeak(
  commands: TmuxCommand[],
  buffer: string,
): { sent: TmuxCommand[]; repliesFrom: (replies: string[][]) => string[][] } {
  const groups = commands.map((command) =>
    isLeaking(command)
      ? [
          ['capture-pane', '-b', buffer, ...command.slice(2)],
          ['set-buffer', '-a', '-b', buffer, PROBE],
          ['show-buffer', '-b', buffer],
          ['delete-buffer', '-b', buffer],
        ]
      : [command],
  );
  return {
    sent: groups.flat(),
    repliesFrom: (replies) =>
      groups.map(({ length }) => {
        const [only = [], , shown] = replies.splice(0, length);
        return shown ? capturedLines(shown) : only;
      }),
  };
}
