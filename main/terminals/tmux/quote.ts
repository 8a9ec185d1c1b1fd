/** One argument of a tmux command. Octal escapes leave nothing to expand or to end the command; formats still apply. */
export function quote(text: string): string {
  const escaped = Buffer.from(text)
    .toString('latin1')
    .replace(/[^A-Za-z0-9 ]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}

/** A command name and its arguments. */
export type TmuxCommand = string[];

export function commandLine(command: TmuxCommand): string {
  return command.map((word) => (/^[\w-]+$/.test(word) ? word : quote(word))).join(' ');
}
