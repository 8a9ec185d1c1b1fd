import { forEachChild, parse, type Command, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { revealInvisible } from '../../../shared/lib/text';

const MAX_PARSED_LENGTH = 20_000;

const SYSTEM_SHELL = /^(\/bin\/|\/usr\/bin\/|\/usr\/local\/bin\/|\/opt\/homebrew\/bin\/)?(bash|zsh|sh)$/;
// Unquoted, these mean only themselves to bash and zsh. A ~ or = does not at the start of a word or of a value.
const INERT = /^(?![~=])(?!.*[=:]~)([\p{L}\p{N}\p{M}_@%+=:,./~-]|\\.)*$/u;

const SYNTAX: Partial<Record<SyntaxNode['type'], string>> = {
  AndOr: 'chains commands',
  Pipeline: 'has a pipe or a keyword',
  Assignment: 'assigns a variable',
  Redirect: 'has a redirect',
  HereDoc: 'has a redirect',
  HereString: 'has a redirect',
  Glob: 'has a glob',
  ExtendedGlob: 'has a glob',
  BraceExpansion: 'has a glob',
  SimpleExpansion: 'has a substitution',
  ParameterExpansion: 'has a substitution',
  CommandExpansion: 'has a substitution',
  ArithmeticExpansion: 'has a substitution',
  ProcessSubstitution: 'has a substitution',
};
const NOT_PLAIN = 'is not one plain command';

/** The arguments that a shell would run, or why that cannot be known from the text alone. */
export type Reading = { argv: string[]; obstacle?: never } | { argv?: never; obstacle: string };

function obstacleIn(node: Command['suffix'][number] | Word | WordPart): string | null {
  if (node.type === 'SingleQuoted') return null;
  if (node.type === 'DoubleQuoted') return firstObstacle(node.parts.filter(({ type }) => type !== 'Literal'));
  if (node.type === 'Word' && node.parts) return firstObstacle(node.parts);
  if (node.type === 'Word' || node.type === 'Literal')
    return INERT.test(node.text) ? null : 'has a character that a shell may expand';
  return SYNTAX[node.type] ?? NOT_PLAIN;
}

const firstObstacle = (nodes: readonly Parameters<typeof obstacleIn>[0][]): string | null =>
  nodes.map(obstacleIn).find(Boolean) ?? null;

function readOneCommand(line: string): Reading {
  if (line.length > MAX_PARSED_LENGTH) return { obstacle: 'is too long' };
  if (revealInvisible(line) !== line) return { obstacle: 'has an invisible character' };
  const { commands, errors } = parse(line);
  const [statement] = commands;
  if (errors?.length || !statement) return { obstacle: 'does not parse' };
  if (commands.length > 1 || statement.background) return { obstacle: 'chains commands' };
  const { command } = statement;
  if (command.type !== 'Command') return { obstacle: SYNTAX[command.type] ?? NOT_PLAIN };
  const words = [...command.prefix, ...(command.name ? [command.name] : []), ...command.suffix];
  const obstacle = firstObstacle(words);
  if (obstacle) return { obstacle };
  // The parser passes over comments, stray separators and an unclosed bracket, which shells do not.
  const gaps = [...words, { pos: line.length }].map(({ pos }, index) => line.slice(words[index - 1]?.end ?? 0, pos));
  if (/[^ \t\n]/.test(gaps.join(''))) return { obstacle: NOT_PLAIN };
  return { argv: wordsOf(command) };
}

function wordsOf({ name, args }: Command): string[] {
  return [...(name ? [name] : []), ...args].map((word) => (word.type === 'Word' ? word.value : word.text));
}

/** The script in `bash -lc 'script'`, as Codex wraps every command; any other line as it is. */
export function unwrapShell(line: string): string {
  const [shell = '', flag = '', script, ...rest] = readOneCommand(line).argv ?? [];
  return SYSTEM_SHELL.test(shell) && /^-l?c$/.test(flag) && script !== undefined && rest.length === 0 ? script : line;
}

export function readCommandLine(line: string): Reading {
  const reading = readOneCommand(unwrapShell(line));
  // Builtins such as `test -v` and `printf -v` run a substitution even when it was quoted.
  return reading.argv?.some((word) => /\$[({]|`/.test(word)) ? { obstacle: 'has a substitution' } : reading;
}

/** Every simple command anywhere in a line, with its redirects' targets. A best effort, for hints only. */
export function commandsIn(line: string): { argv: string[]; targets: string[] }[] {
  const found: ReturnType<typeof commandsIn> = [];
  function visit(node: SyntaxNode): void {
    if (node.type === 'Command') {
      const targets = node.redirects.flatMap((each) => (each.type === 'Redirect' && each.target?.value) || []);
      found.push({ argv: wordsOf(node), targets });
    }
    forEachChild(node, visit);
  }
  visit(parse(unwrapShell(line).slice(0, MAX_PARSED_LENGTH)));
  return found;
}
