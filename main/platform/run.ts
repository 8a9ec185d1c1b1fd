import { execFile } from 'node:child_process';
import { constants } from 'node:os';
import { toFailure } from '../../shared/protocol/errors';

export type Environment = Record<string, string>;

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  input?: string;
  /** With `latin1`, each character of the output is one byte. */
  encoding?: 'utf8' | 'latin1';
}

/** Why `run` rejected. `code` is the exit code, or the system's error when the program did not start. */
export type RunError = Error & { output?: string; stdout?: string; code?: unknown; killed?: boolean };

export interface Exit<Code extends number> {
  code: 0 | Code;
  output: string;
}

/** Runs a program without a shell. It rejects unless the program exits with 0 or one of `codes`. */
export async function runExpecting<const Code extends number>(
  program: string,
  args: string[],
  codes: Code[],
  { cwd, env, timeoutMs = 10_000, input, encoding = 'utf8' }: RunOptions = {},
): Promise<Exit<Code>> {
  // Loaded on first use, since the small programs that import this run nothing.
  const line =
    process.platform === 'win32' ? (await import('./command-line')).commandLine(program, args, { cwd, env }) : null;
  return new Promise((resolve, reject) => {
    const settings = { cwd, env, encoding, timeout: timeoutMs, maxBuffer: 64 * 1024 * 1024, windowsHide: true };
    const child = execFile(
      line?.command ?? program,
      line?.args ?? args,
      { ...settings, windowsVerbatimArguments: line?.windowsVerbatimArguments },
      (error: RunError | null, output, stderr) => {
        const code = codes.find((each) => each === error?.code);
        // Some programs, such as tmux, exit with 0 when they are told to end.
        if (child.killed && !error?.code)
          reject(Object.assign(new Error(`${program} took too long`), { killed: true }));
        else if (!error || code !== undefined) resolve({ code: code ?? 0, output });
        else reject(Object.assign(error, { output: (stderr || output).trim(), stdout: output }));
      },
    );
    // A program that fails before it has read its input says why by its exit.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** The standard output of a program that has to succeed. */
export async function run(program: string, args: string[], options?: RunOptions): Promise<string> {
  return (await runExpecting(program, args, [], options)).output;
}

/** What a program that `run` rejected for had to say. */
export function describeRunError(program: string, error: unknown): string {
  const { output, code, killed } = error as RunError;
  if (code === 'ENOENT') return `${program} is not installed, or its folder is gone`;
  return killed ? `${program} took too long` : output?.slice(-2_000) || toFailure(error).message;
}

/** How a program ended, as a shell counts it. */
export const exitCodeOf = (code: number | null, signal: NodeJS.Signals | null): number =>
  code ?? 128 + (signal ? constants.signals[signal] : 0);

/** One word for a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Reads entries of the form `NAME=value`, and skips any others. */
export function parseEnvironment(entries: string[]): Environment {
  const valid = entries.filter((entry) => entry.indexOf('=') > 0);
  return Object.fromEntries(
    valid.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  );
}
