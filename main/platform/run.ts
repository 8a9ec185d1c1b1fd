import { execFile, type ChildProcess, type IOType, type SpawnOptions } from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import spawn from 'cross-spawn';
import { toFailure } from '../../shared/contract/errors';

export type Environment = Record<string, string>;

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Exit codes that are an answer, not a failure. */
  expectedCodes?: number[];
  timeoutMs?: number;
}

/** Why `run` rejected. `code` is the exit code, or the system's error when the program did not start. */
export type RunError = Error & { output?: string; code?: unknown; killed?: boolean };

/** Runs a program without a shell, and resolves to its standard output. */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { cwd, env, expectedCodes = [], timeoutMs = 10_000 } = options;
  return new Promise((resolve, reject) => {
    const settings = { cwd, env, timeout: timeoutMs, maxBuffer: 64 * 1024 * 1024, windowsHide: true };
    const child = execFile(program, args, settings, (error: RunError | null, stdout, stderr) => {
      // Some programs, such as tmux, exit with 0 when they are told to end.
      if (child.killed && !error?.code) reject(Object.assign(new Error(`${program} took too long`), { killed: true }));
      else if (!error || expectedCodes.some((code) => code === error.code)) resolve(stdout);
      else reject(Object.assign(error, { output: (stderr || stdout).trim() }));
    });
    child.stdin?.end();
  });
}

/** What a program that `run` rejected for had to say. */
export function complaintOf(program: string, error: unknown): string {
  const { output, code, killed } = error as RunError;
  if (code === 'ENOENT') return `${program} is not installed, or its folder is gone`;
  return killed ? `${program} took too long` : output?.slice(-2_000) || toFailure(error).message;
}

// Chromium's other threads open more between our look and the fork.
const SPARE_DESCRIPTORS = process.versions.electron ? 64 : 0;

const outOfDescriptors = (): Error => Object.assign(new Error('Too many open files'), { code: 'EMFILE' });

/**
 * Starts a program that holds nothing of ours. Electron leaves descriptors open across exec, so each is covered with
 * /dev/null: a program that held the end of a helper's channel would hide that helper's exit, and the window stay blank.
 * So does node-pty, and an ssh that held its own terminal's other end would never be hung up on.
 */
export function startClean(
  program: string,
  args: string[],
  { stdio, ...options }: SpawnOptions & { stdio: (IOType | number)[] },
): ChildProcess {
  const nowhere = process.platform !== 'win32' ? openSync('/dev/null', 'r+') : null;
  try {
    const count = nowhere === null ? 0 : Math.max(...readdirSync('/dev/fd').map(Number)) + SPARE_DESCRIPTORS;
    const child = spawn(program, args, { ...options, stdio: [...stdio, ...Array<number | null>(count).fill(nowhere)] });
    // With no descriptor to spare, Node gives a child without its pipes, and says why only later.
    if (child.stdio) return child;
    child.on('error', () => undefined);
    throw outOfDescriptors();
  } catch (error) {
    // The covers need numbers that are past the limit.
    throw nowhere !== null && ['EINVAL', 'EBADF'].includes(String((error as RunError).code))
      ? outOfDescriptors()
      : error;
  } finally {
    if (nowhere !== null) closeSync(nowhere);
  }
}

/** Starts a program that may outlive the app, in a process session of its own. */
export function startApart(program: string, args: string[], options: Pick<RunOptions, 'cwd' | 'env'>): ChildProcess {
  return startClean(program, args, { ...options, detached: true, stdio: ['ignore', 'ignore', 'ignore'] });
}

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
