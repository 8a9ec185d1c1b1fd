import { resolve } from 'node:path';
import { programName } from '../../../../shared/features/approvals/runs-anything';
import { mayExist } from '../../../foundation/files/files';
import { FILE_PROGRAMS } from './files';
import { GIT } from './git';
import { has, risky, valuesOf, type Call, type Grammar, type Risk, type Trait, type Word } from './grammar';
import { taskIn } from './runners';
import { SERVICE_PROGRAMS } from './services';
import { TEXT_PROGRAMS } from './text';

const MAX_WRAPPERS = 10;
const DROPS_DATA = /\b(drop\s+(table|database|schema)|truncate\s+table)\b/i;

/** What these run is judged in its own right. */
const WRAPPERS: Record<string, Grammar> = {
  'sudo doas': { harm: 'Runs as root', safe: '-n -E -H -u=', runsAfter: 0 },
  'nohup time exec command nice stdbuf': { safe: '-p -v -V -n= -o= -e=', runsAfter: 0 },
  'timeout gtimeout': { safe: '-s= --signal= -k= --kill-after= --foreground --preserve-status', runsAfter: 1 },
  xargs: { safe: '-0 -r -t -n= -L= -P= -I= -d=', runsAfter: 0, trait: 'obeys-input' },
  // A rule for it is most likely meant for printing the environment, so what it runs must be named.
  env: { safe: '-0 -i -u=', runsAfter: 0, check: ({ operands }) => risky(operands) },
};
const PROGRAMS = { git: GIT, ...FILE_PROGRAMS, ...TEXT_PROGRAMS, ...SERVICE_PROGRAMS, ...WRAPPERS };

/** These take their script from their input when they are given none. */
const INTERPRETER = /^(node|deno|bun|python[\d.]*|ruby|perl|php|lua|pwsh|irb|iex)$/;
const SHELL = /^((ba|z|da|k|fi|t?c)?sh|parallel|ssh|at|batch|crontab)$/;

/** What is known of a command from its words. */
export interface Findings {
  /** The words that may discard work or run another program. */
  risks: Risk[];
  /** The places of the words that are text, and never a path. */
  texts: number[];
  /** Whether that holds for every argument, wherever it stands. */
  isAllText: boolean;
  /** The words that are known to name files; null for a program that is not known. */
  files: Word[] | null;
  /** The paths that it opens though no word spells them out. */
  implied: string[];
  /** The folders that it enters by itself, one after the other, as with `git -C`. */
  folders: string[];
  traits: Trait[];
}

const UNKNOWN: Findings = { risks: [], texts: [], isAllText: false, files: null, implied: [], folders: [], traits: [] };

const wordsIn = (list = ''): string[] => list.split(/\s+/);

const lookUp = (table: Record<string, Grammar>, name: string): Grammar | undefined =>
  Object.entries(table).find(([names]) => wordsIn(names).includes(name))?.[1];

interface Known {
  value: 'required' | 'attached' | 'none';
  /** Undefined for a safe option; null for an unknown one. */
  harm?: string | null;
  isListed: boolean;
}

type Option = Call['options'][number] & Omit<Known, 'value'>;

function lookUpOption({ safe, harmful = {} }: Grammar, name: string): Known {
  const lists: [string | undefined, string | undefined][] = [...Object.entries(harmful), [undefined, safe]];
  for (const [harm, list] of lists) {
    const entry = wordsIn(list).find((each) => each.replace(/[=?]$/, '') === name);
    if (entry)
      return {
        harm,
        isListed: true,
        value: entry.endsWith('=') ? 'required' : entry.endsWith('?') ? 'attached' : 'none',
      };
  }
  const isSafe = wordsIn(safe).includes('*') || name === '--help' || name === '--version';
  return { harm: isSafe ? undefined : null, isListed: false, value: 'none' };
}

/** The options in one word, such as `-am`, `-n5` or `--out=x`. It takes the next word from `rest` if that is a value. */
function readOptions(grammar: Grammar, { text, at }: Word, rest: Word[]): Option[] {
  const option = (name: string, attached: string | undefined): Option => {
    const known = lookUpOption(grammar, name);
    const next = attached === undefined && known.value === 'required' ? rest.shift() : undefined;
    return { ...known, text: name, at, value: attached === undefined ? next : { text: attached, at } };
  };
  if (text.startsWith('--') || grammar.wordOptions) {
    const [, name = '', attached] = /^([^=]*)(?:=([^]*))?$/.exec(text) ?? [];
    return [option(name, attached)];
  }
  const options = [];
  for (let index = 1; index < text.length; index++) {
    const letter = `-${text[index]}`;
    const name = /\d/.test(letter) && !lookUpOption(grammar, letter).isListed ? '-#' : letter;
    if (lookUpOption(grammar, name).value !== 'none')
      return [...options, option(name, text.slice(index + 1) || undefined)];
    options.push(option(name, undefined));
  }
  return options;
}

/** An option that is not listed may take the next word, so then no word's role is known. */
function textsIn(grammar: Grammar, call: Call): Word[] {
  if (!call.options.every(({ isListed }) => isListed)) return [];
  return [...valuesOf(call, grammar.text), ...(grammar.textOperands?.(call) ?? [])];
}

async function examineUnder(grammar: Grammar, name: Word, rest: Word[], outer: Call, depth: number): Promise<Findings> {
  if (grammar.text === '*') return { ...UNKNOWN, texts: rest.map(({ at }) => at), isAllText: true, files: [] };
  const call: Call = { ...outer, operands: [], options: [...outer.options] };
  const risks: Risk[] = [];
  const own: Option[] = [];
  let inner: Findings | undefined;
  for (let word = rest.shift(); word; word = rest.shift()) {
    const isOption = call.separator === undefined && /^-./.test(word.text);
    if (isOption && word.text === '--') {
      if (!grammar.wordOptions) call.separator = word.at;
    } else if (isOption) {
      const options = readOptions(grammar, word, rest);
      call.options.push(...options);
      own.push(...options);
      risks.push(...options.flatMap(({ at, harm }) => (harm === undefined ? [] : { at, harm })));
    } else if (grammar.commands) {
      const command = lookUp(grammar.commands, word.text);
      if (command) {
        const subcommand = { wordOptions: grammar.wordOptions, ...command };
        inner = await examineUnder(subcommand, word, rest.splice(0), { ...call, separator: undefined }, depth);
      } else {
        risks.push({ at: word.at, harm: null });
        // After an unknown option, the word may be its value. Otherwise the rest is that unknown subcommand's.
        if (!risks.some(({ at, harm }) => at === word.at - 1 && harm === null)) break;
      }
    } else {
      call.operands.push(word);
      if (call.operands.filter(({ text }) => !/^\w+=/.test(text)).length > (grammar.runsAfter ?? Infinity))
        inner = await examineCommand([word, ...rest.splice(0)], outer.mayExist, depth + 1);
    }
  }
  const given = { ...call, options: own };
  const itself = grammar.harm && !has(given, grammar.unless ?? '') ? risky([name], grammar.harm) : [];
  const texts = textsIn(grammar, given).map(({ at }) => at);
  return {
    risks: [...itself, ...risks, ...((await grammar.check?.(call)) ?? []), ...(inner?.risks ?? [])],
    texts: [...texts, ...(inner?.texts ?? [])],
    isAllText: false,
    files: inner ? inner.files : call.operands.filter(({ at }) => !texts.includes(at)),
    implied: [...(grammar.implies?.(given) ?? []), ...(inner?.implied ?? [])],
    folders: [...valuesOf(given, grammar.enters).map(({ text }) => text), ...(inner?.folders ?? [])],
    traits: [...(grammar.trait ? [grammar.trait] : []), ...(inner?.traits ?? [])],
  };
}

async function examineUnknown(program: string, words: Word[], outer: Call): Promise<Findings> {
  const args = words.slice(1).map(({ text }) => text);
  const hasScript = args.some((text) => !text.startsWith('-')) && !args.some((text) => /^-i?$/.test(text));
  const obeysInput = SHELL.test(program) || (INTERPRETER.test(program) && !hasScript);
  const task = taskIn(words);
  const { risks } = task ? await examineUnder(task.grammar, task.name, task.args, outer, 0) : UNKNOWN;
  return {
    ...UNKNOWN,
    risks: risks.map((risk) => ({ ...risk, task: task?.name.at })),
    traits: obeysInput ? ['obeys-input'] : [],
  };
}

async function examineCommand(words: Word[], exists: Call['mayExist'], depth: number): Promise<Findings> {
  const [name, ...rest] = words;
  const call: Call = { operands: [], options: [], mayExist: exists };
  const program = programName(name?.text ?? '').replace(/^mkfs[.].*/, 'mkfs');
  const grammar = lookUp(PROGRAMS, program);
  if (!name || !grammar) return examineUnknown(program, words, call);
  if (depth > MAX_WRAPPERS) return { ...UNKNOWN, risks: risky([name]) };
  return examineUnder(grammar, name, rest, call, depth);
}

/**
 * For a common program, every subcommand and option is a risk but those known not to be, and so is every option of a
 * runner's task. A program that is not known has none.
 */
export async function examine(argv: string[], cwd: string): Promise<Findings> {
  const words = argv.map((text, at) => ({ text, at }));
  const findings = await examineCommand(words, (path) => mayExist(resolve(cwd, path)), 0);
  // A pipe may carry what is printed to a database.
  const drops = words.filter(
    ({ text, at }) => DROPS_DATA.test(text) && (findings.isAllText || !findings.texts.includes(at)),
  );
  return { ...findings, risks: [...findings.risks, ...risky(drops, 'Deletes data from a database')] };
}
