import {
  parse,
  type AndOr,
  type Command,
  type PipelineNode,
  type Redirect,
  type Redirection,
  type Statement,
  type Subshell,
} from 'unbash';
import { revealInvisible } from '../../../../shared/lib/text';
import { refuse } from './obstacle';
import { checkVariable } from './variables';
import { readWord, textOf, type Piece } from './words';

export const MAX_PARSED_LENGTH = 20_000;
const MAX_COMMANDS = 50;
const MAX_DEPTH = 5;
const NOT_UNDERSTOOD = 'has shell syntax that rules do not cover';

export interface SimpleCommand {
  kind: 'command';
  words: Piece[][];
  /** The files of its redirects. */
  reads: Piece[][];
  writes: Piece[][];
  hasHereDocument: boolean;
  /** Whether it has any redirect or variable, even a harmless one. */
  hasExtras: boolean;
}

type Redirects = Pick<SimpleCommand, 'reads' | 'writes' | 'hasHereDocument'>;

/** The part of the shell's language that means the same to bash, zsh and sh. */
export type Script =
  | SimpleCommand
  | { kind: 'sequence' | 'subshell' | 'pipeline'; parts: Script[] }
  | { kind: 'chain'; parts: Script[]; operators: readonly ('&&' | '||')[] };

interface Span {
  pos: number;
  end: number;
}

export const commandsOf = (script: Script): SimpleCommand[] =>
  script.kind === 'command' ? [script] : script.parts.flatMap(commandsOf);

class Reader {
  /** What was read, so that whatever the parser passed over can be found. */
  readonly #spans: Span[] = [];
  #operators = '';
  #commands = 0;
  #joinsStreams = false;

  constructor(private readonly line: string) {}

  read(): Script {
    const { commands, errors } = parse(this.line);
    if (errors?.length || commands.length === 0) refuse('does not parse');
    const script: Script = { kind: 'sequence', parts: this.#statements(commands, 0) };
    // The parser passes over comments, stray separators and an unclosed bracket, which shells do not.
    const spans = this.#spans.toSorted((a, b) => a.pos - b.pos);
    const gaps = [...spans, { pos: this.line.length }].map(({ pos }, at) =>
      this.line.slice(spans[at - 1]?.end ?? 0, pos),
    );
    const rest = gaps.join('').replace(/[ \t]\\\n|[ \t\n;]/g, '');
    if (rest !== this.#operators) refuse(rest.includes('#') ? 'has a comment' : NOT_UNDERSTOOD);
    // To sh, &> ends a background command, so an earlier cd would not hold for what follows.
    if (this.#joinsStreams && commandsOf(script).some(({ words: [name = []] }) => textOf(name) === 'cd'))
      refuse('has both cd and &>, which shells read differently');
    return script;
  }

  #statements(statements: readonly Statement[], depth: number): Script[] {
    return statements.map(({ command, background }) =>
      background ? refuse('leaves a program running with &') : this.#node(command, depth),
    );
  }

  #joined(nodes: readonly PipelineNode[], operators: readonly string[], depth: number): Script[] {
    if (nodes.length !== operators.length + 1) refuse('does not parse');
    return nodes.map((node, index) => {
      this.#operators += operators[index - 1] ?? '';
      return this.#node(node, depth);
    });
  }

  #node(node: PipelineNode | AndOr, depth: number): Script {
    if (node.type === 'Command') return this.#command(node);
    if (node.type === 'AndOr')
      return { kind: 'chain', parts: this.#joined(node.commands, node.operators, depth), operators: node.operators };
    if (node.type === 'Pipeline' && node.prefixes.length === 0)
      return { kind: 'pipeline', parts: this.#joined(node.commands, node.operators, depth) };
    if (node.type === 'Subshell') return this.#subshell(node, depth);
    if (node.type !== 'Redirected') refuse(NOT_UNDERSTOOD);
    const script = this.#node(node.command, depth);
    const { reads, writes, hasHereDocument } = this.#redirects(node.redirects, node.end);
    return reads.length + writes.length > 0 || hasHereDocument ? refuse(NOT_UNDERSTOOD) : script;
  }

  #subshell({ pos, body }: Subshell, depth: number): Script {
    if (depth >= MAX_DEPTH || body.commands.length === 0 || this.line.startsWith('((', pos)) refuse(NOT_UNDERSTOOD);
    this.#operators += '(';
    const parts = this.#statements(body.commands, depth + 1);
    this.#operators += ')';
    return { kind: 'subshell', parts };
  }

  #command({ name, prefix, args, redirects, end }: Command): SimpleCommand {
    if (++this.#commands > MAX_COMMANDS) refuse('has too many parts');
    if (!name) refuse(redirects.length > 0 ? NOT_UNDERSTOOD : 'assigns a variable');
    for (const each of prefix) {
      if (each.type !== 'Assignment') continue;
      if (each.value.type !== 'Word' || each.append || each.index) refuse('assigns a variable');
      checkVariable(each.name, textOf(readWord(each.value, this.line)));
      this.#spans.push(each);
    }
    const words = [name, ...args].map((word, index, { length }): Piece[] => {
      if (word.type !== 'Word') refuse('assigns a variable');
      this.#spans.push(word);
      const isTestBracket = name.text === '[' && (index === 0 || (index === length - 1 && word.text === ']'));
      const isExitStatus = name.text === 'echo' && /^(\$\?|"[\w :=-]*\$\?")$/.test(word.text);
      return isTestBracket || isExitStatus ? [{ kind: 'text', text: word.value }] : readWord(word, this.line);
    });
    if (words[0]?.some(({ kind }) => kind === 'wildcard')) refuse('has a glob for its program');
    return {
      kind: 'command',
      words,
      hasExtras: prefix.length + redirects.length > 0,
      ...this.#redirects(redirects, end),
    };
  }

  #redirects(redirects: readonly Redirection[], commandEnd: number): Redirects {
    const found: Redirects = { reads: [], writes: [], hasHereDocument: false };
    for (const each of redirects) {
      this.#spans.push(each);
      if (each.type === 'Redirect') {
        const file = this.#fileOf(each, each.end === commandEnd);
        if (file) found[each.operator === '<' ? 'reads' : 'writes'].push(file);
        continue;
      }
      if (each.type !== 'HereDoc' || !each.closing || !/^<< ?(['"])\w+\1$/.test(this.line.slice(each.pos, each.end)))
        refuse('has a here-document that the shell may expand');
      this.#spans.push({ pos: each.body.pos, end: each.closing.end });
      found.hasHereDocument = true;
    }
    return found;
  }

  /** Null for a redirect that only joins or drops output. */
  #fileOf({ pos, end, target }: Redirect, isLast: boolean): Piece[] | null {
    if (/^[12]?>&[12]$/.test(this.line.slice(pos, end))) return null;
    const operator = this.line.slice(pos, target?.pos).trim();
    const isKnown = /^([12]?>>?|<)$/.test(operator) || (isLast && /^&>>?$/.test(operator));
    // To zsh, <1-5> is a glob.
    if (!target || !isKnown || /^<\d*-\d*>/.test(this.line.slice(pos)))
      refuse('has a redirect that rules do not cover');
    this.#joinsStreams ||= operator.startsWith('&');
    const file = readWord(target, this.line);
    if (file.some(({ kind }) => kind === 'wildcard')) refuse('has a glob in a redirect');
    return textOf(file) === '/dev/null' ? null : file;
  }
}

export function checkLegible(line: string): void {
  if (line.length > MAX_PARSED_LENGTH) refuse('is too long');
  if (revealInvisible(line) !== line) refuse('has an invisible character');
}

/** Throws an `Obstacle` for whatever cannot be known from the text alone. */
export function readScript(line: string): Script {
  checkLegible(line);
  return new Reader(line).read();
}
