import { join } from 'node:path';
import crossSpawn from 'cross-spawn';

export interface CommandLine {
  command: string;
  args: string[];
  /** The arguments are already quoted, for cmd.exe. */
  windowsVerbatimArguments?: boolean;
}

interface Parsed {
  command: string;
  args: string[];
  file?: string;
  options: Pick<CommandLine, 'windowsVerbatimArguments'>;
}
type Options = { env?: NodeJS.ProcessEnv; cwd?: string };

// The library exports its parser, but its types leave that out.
const { _parse: parse } = crossSpawn as unknown as {
  _parse: (command: string, args: string[], options: Options) => Parsed;
};

/** Searching takes hundreds of look-ups, and git is run often. */
const executables = new Map<string, string>();

/**
 * A command as the system can start it. Windows starts only executables, while npm installs programs as batch files,
 * and our launcher is one: those go through cmd.exe. It would also look for a bare name in `cwd` first, where a
 * repository could have put a `git.exe`. Elsewhere nothing changes.
 */
export function commandLine(program: string, words: string[], { env, cwd }: Options = {}): CommandLine {
  const isBare = !/[/\\]/.test(program);
  const key = `${program}\0${env?.PATH}`;
  const known = executables.get(key);
  const { command, args, file, options } = parse(known ?? program, words, { env, cwd: isBare ? undefined : cwd });
  const { windowsVerbatimArguments } = options;
  if (!file) {
    executables.delete(key);
    // Nothing lies beneath a file, so that fails as a missing program does, with no search.
    return { command: windowsVerbatimArguments && isBare ? join(process.execPath, program) : program, args: words };
  }
  if (isBare && command === program) executables.set(key, file);
  return { command: windowsVerbatimArguments ? command : file, args, windowsVerbatimArguments };
}
