import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { RequestDetail } from '../../../../shared/features/approvals/model';
import { obstacleOf, refuse } from './obstacle';
import { readPowerShell } from './powershell';
import { MAX_PARSED_LENGTH, readScript, type Script } from './script';
import { textOf } from './words';

const SYSTEM_SHELL = /^(\/bin\/|\/usr\/bin\/|\/usr\/local\/bin\/|\/opt\/homebrew\/bin\/)?(bash|zsh|sh) -l?c$/;
const SYSTEM_POWERSHELL =
  /^(\/usr\/(local\/)?bin\/|C:\\Windows\\System32\\WindowsPowerShell\\v1\.0\\|C:\\Program Files\\PowerShell\\7\\)?(powershell|pwsh)(\.exe)?( -NoLogo| -NoProfile)* -Command$/i;

export type CommandLine = Pick<Extract<RequestDetail, { kind: 'command' }>, 'command' | 'shell'>;

/** The arguments that a shell would run, or why the line is more than that. */
export type Reading = { argv: string[]; obstacle?: never } | { argv?: never; obstacle: string };

/** Reads one program and its arguments, with no chain, redirect, variable or glob. */
export function readPlainCommand(line: string): Reading {
  try {
    const script = readScript(line);
    const [command, ...others] = script.kind === 'sequence' ? script.parts : [];
    if (command?.kind !== 'command' || others.length > 0) refuse('has several parts');
    if (command.hasExtras) refuse('has a redirect or a variable');
    if (command.words.flat().some(({ kind }) => kind !== 'text')) refuse('has a glob or a ~');
    return { argv: command.words.map(textOf) };
  } catch (error) {
    return { obstacle: obstacleOf(error) };
  }
}

/** Codex wraps every command, as in `bash -lc 'script'`. */
function unwrap(line: CommandLine): CommandLine {
  const wrapper = line.shell ? [] : (readPlainCommand(line.command).argv ?? []);
  const command = wrapper.pop() ?? '';
  // Only the program's own path may hold a space.
  const start = wrapper.length < 2 || /\s-/.test(wrapper.join('')) ? '' : wrapper.join(' ');
  if (SYSTEM_SHELL.test(start)) return { command };
  return SYSTEM_POWERSHELL.test(start) ? { command, shell: 'powershell' } : line;
}

/** The script that a line only hands to the system's shell; any other line as it is. */
export const unwrapShell = (command: string): string => unwrap({ command }).command;

/** Throws an `Obstacle` for whatever cannot be known from the text alone. */
export function scriptOf(line: CommandLine): Script {
  const { command, shell } = unwrap(line);
  if (shell === 'cmd') refuse('is for cmd.exe, which looks for each program in the folder first');
  return shell === 'powershell' ? readPowerShell(command) : readScript(command);
}

/** Every simple command anywhere in a line, with its redirects' targets. A best effort, for hints only. */
export function commandsIn(line: string): { argv: string[]; targets: string[] }[] {
  const found: ReturnType<typeof commandsIn> = [];
  function visit(node: SyntaxNode): void {
    if (node.type === 'Command') {
      const words = [...(node.name ? [node.name] : []), ...node.args];
      found.push({
        argv: words.map((word) => (word.type === 'Word' ? word.value : word.text)),
        targets: node.redirects.flatMap((each) => (each.type === 'Redirect' && each.target?.value) || []),
      });
    }
    forEachChild(node, visit);
  }
  visit(parse(unwrapShell(line).slice(0, MAX_PARSED_LENGTH)));
  return found;
}
