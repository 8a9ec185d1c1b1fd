import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { platform } from '../../platform/platform';
import { parseEnvironment, type Environment } from '../../platform/run';
import { startClean } from '../../platform/start';
import { dialectOf } from './dialects';

/** An alias or function of the user's shell. */
export interface ShellCommand {
  /** Empty unless it is one command of plain words. */
  words: string[];
  /** A program that does what it does. */
  script: string;
}

export interface Question {
  /** The shell goes to each in turn. */
  folders: string[];
  /** The commands that may be aliases or functions. */
  names: string[];
  timeoutMs: number;
}

export interface Answer {
  /** In the home folder, then in each folder. */
  environments: Environment[];
  commands: Map<string, ShellCommand>;
}

export class TooSlow extends Error {}

export const FOLDER_VARIABLE = 'WHEELHOUSE_FOLDER_';

/** What the shell waits for would otherwise stay behind. */
function killGroup({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
}

/** Shells that are being asked. One that hangs must not outlive the app. */
const unanswered = new Set<ChildProcess>();
process.on('exit', () => unanswered.forEach(killGroup));

/** What the shell prints between each pair of fences. Not the shell-env package, which has no timeout. */
function fencedOutput(
  shell: string,
  args: string[],
  options: { env: Environment; fence: string; count: number; timeoutMs: number },
): Promise<string[]> {
  const { env, fence, count, timeoutMs } = options;
  // Detached, since an interactive shell stops an app that runs as a background job of its terminal.
  const child = startClean(shell, args, { cwd: homedir(), env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  unanswered.add(child);
  let timer: NodeJS.Timeout | undefined;
  return new Promise<string[]>((resolve, reject) => {
    let output = '';
    timer = setTimeout(() => {
      killGroup(child);
      reject(new TooSlow(`it took over ${timeoutMs / 1_000} seconds`));
    }, timeoutMs);
    // The last fence ends it, since a daemon that the profile starts may hold the pipe open for good.
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
      const parts = (output += chunk).split(fence);
      if (parts.length > 2 * count) resolve(parts.filter((_part, index) => index % 2 === 1));
    });
    child.on('error', reject).on('close', () => reject(new Error('it ended without answering')));
  }).finally(() => {
    unanswered.delete(child);
    clearTimeout(timer);
    child.stdout?.destroy();
  });
}

/** Starts the user's login shell, and reads what it would give a command that is typed at its prompt. */
export async function askShell(flags: '-ilc' | '-lc', environment: Environment, question: Question): Promise<Answer> {
  const { folders, timeoutMs } = question;
  const shell = platform.shell.loginShell(environment);
  const dialect = dialectOf(shell);
  const names = dialect ? question.names.filter((name) => /^\w[\w.-]*$/.test(name)) : [];
  const fence = randomUUID();
  const fenced = (line: string): string[] => [`printf ${fence}`, line, `printf ${fence}`];
  const look = [...(dialect ? [dialect.prompt] : []), ...fenced(dialect?.environment ?? '/usr/bin/env -0')];
  const lines = [
    ...(dialect ? [dialect.setUp] : []),
    ...look,
    ...folders.flatMap((_folder, index) => [`cd "$${FOLDER_VARIABLE}${index}"`, ...look]),
    ...names.flatMap((name) => (dialect ? [...fenced(dialect.words(name)), ...fenced(dialect.script(name))] : [])),
  ];
  const parts = await fencedOutput(shell, [flags, lines.join(dialect ? '\n' : '; ')], {
    env: { ...environment, ...Object.fromEntries(folders.map((folder, index) => [FOLDER_VARIABLE + index, folder])) },
    ...{ fence, count: 1 + folders.length + 2 * names.length, timeoutMs },
  });
  const environments = parts.splice(0, 1 + folders.length).map((text) => parseEnvironment(text.split('\0')));
  const commands = new Map<string, ShellCommand>();
  for (const name of names) {
    const [words = '', body] = parts.splice(0, 2);
    const firstLine = [`#!${shell}`, ...(dialect?.scriptFlags ?? [])].join(' ');
    if (body) commands.set(name, { words: words.split('\0').slice(0, -1), script: `${firstLine}\n${body}` });
  }
  return { environments, commands };
}

/**
 * A start-up file that replaces the shell with a multiplexer does not when it seems to be in one already. Should tmux
 * run all the same, it removes whatever is at the socket's path. So that path is one where nothing can be.
 */
const AS_IF_MULTIPLEXED = { TMUX: '/dev/null/no-socket,0,0', STY: 'wheelhouse', ZELLIJ: '0' };

export async function askInteractiveShell(environment: Environment, question: Question): Promise<Answer> {
  return askShell('-ilc', environment, question).catch(async (error: Error) => {
    if (error instanceof TooSlow) throw error;
    const answer = await askShell('-ilc', { ...environment, ...AS_IF_MULTIPLEXED }, question);
    for (const each of answer.environments) for (const name in AS_IF_MULTIPLEXED) delete each[name];
    return answer;
  });
}
