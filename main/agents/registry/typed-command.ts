import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import which from 'which';
import type { DataFolder } from '../../foundation/files/data-folder';
import { expandHome, replaceFile } from '../../foundation/files/files';
import type { ShellCommand } from '../../foundation/shell/probe';
import { parseEnvironment, type Environment } from '../../platform/run';

/** What runs when a name is typed in the user's shell. */
export interface TypedCommand {
  /** A name to look up on the PATH, or a path. */
  program: string;
  args: string[];
  variables: Environment;
  /** What `program` must hold before it is started. */
  script?: string;
}

/** With a profile's arguments and variables added. */
export interface AgentCommand extends TypedCommand {
  /** Null if the program was not found. */
  path: string | null;
  environment: Environment;
}

/**
 * An alias or function that only adds variables and flags to the agent's own program is read like a profile, so that a
 * chosen mode replaces its flags, and Codex's server gets none that it refuses. Any other runs as a script.
 */
export function typedCommand(
  name: string,
  defined: ShellCommand | undefined,
  agentProgram: string,
  folder: DataFolder,
): TypedCommand {
  if (!defined) return { program: expandHome(name), args: [], variables: {} };
  const start = defined.words.findIndex((word) => !/^(\w+=|(command|env)$)/.test(word));
  const [program = '', ...args] = defined.words.slice(Math.max(start, 0));
  if (basename(program) !== agentProgram || args[0]?.startsWith('-') === false)
    return { program: join(folder.bin, 'from-shell', name), args: [], variables: {}, script: defined.script };
  const assignments = defined.words.slice(0, start).filter((word) => word.includes('='));
  // Unlike bash, zsh has not expanded a tilde after the equals sign.
  const variables = parseEnvironment(assignments.map((word) => word.replace(/(?<=^\w+=)~(?=\/|$)/, expandHome)));
  return { program, args, variables };
}

/** The path of its program; null if there is none. */
export function locate(
  { program, script }: TypedCommand,
  environment: Environment,
  folder: DataFolder,
): Promise<string | null> {
  // The launcher is written at each start, so it may not be there yet when `doctor` asks.
  if (script || program === folder.launcher) return Promise.resolve(program);
  return which(program, { path: environment.PATH, nothrow: true });
}

export async function writeScript({ program, script }: TypedCommand): Promise<void> {
  if (!script) return;
  await mkdir(dirname(program), { recursive: true, mode: 0o700 });
  await replaceFile(program, script, 0o700);
}
