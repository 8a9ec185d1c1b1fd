import { basename, resolve } from 'node:path';
import { mayExist } from '../../foundation/files/files';
import { FILE_PROGRAMS } from './programs/files';
import { GIT } from './programs/git';
import { has, risky, type Call, type Grammar, type Risk, type Word } from './programs/grammar';
import { SERVICE_PROGRAMS } from './programs/services';

const MAX_WRAPPERS = 10;
const DROPS_DATA = /\b(drop\s+(table|database|schema)|truncate\s+table)\b/i;

/** What these run is judged in its own right. */
const WRAPPERS: Record<string, Grammar> = {
  'sudo doas': { harm: 'Runs as root', safe: '-n -E -H -u=', runsAfter: 0 },
  'nohup time exec command nice stdbuf': { safe: '-p -v -V -n= -o= -e=', runsAfter: 0 },
  'timeout gtimeout': { safe: '-s= --signal= -k= --kill-after= --foreground --preserve-status', runsAfter: 1 },
  xargs: { safe: '-0 -r -t -n= -L= -P= -I= -d=', runsAfter: 0 },
  // A rule for it is most likely meant for printing the environment, so what it runs must be named.
  env: { safe: '-0 -i -u=', runsAfter: 0, check: ({ operands }) => risky(operands) },
};
const PROGRAMS = { git: GIT, ...FILE_PROGRAMS, ...SERVICE_PROGRAMS, ...WRAPPERS };

const wordsIn = (list = ''): string[] => list.split(/\s+/);

const lookUp = (table: Record<string, Grammar>, name: string): Grammar | undefined =>
  Object.entries(table).find(([names]) => wordsIn(names).includes(name))?.[1];

interface Known {
  value: 'required' | 'attached' | 'none';
  /** Undefined for a safe option; null for an unknown one. */
  harm?: string | null;
}

type Option = Call['options'][number] & Pick<Known, 'harm'>;

function lookUpOption({ safe, harmful = {} }: Grammar, name: string): Known {
  const lists: [string | undefined, string | undefined][] = [...Object.entries(harmful), [undefined, safe]];
  for (const [harm, list] of lists) {
    const entry = wordsIn(list).find((each) => each.replace(/[=?]$/, '') === name);
    if (entry) return { harm, value: entry.endsWith('=') ? 'required' : entry.endsWith('?') ? 'attached' : 'none' };
  }
  return { harm: safe === '*' || name === '--help' || name === '--version' ? undefined : null, value: 'none' };
}

/** The options in one word, such as `-am`, `-n5` or `--out=x`. It takes the next word from `rest` if that is a value. */
function readOptions(grammar: Grammar, { text, at }: Word, rest: Word[]): Option[] {
  const option = (name: string, attached: string | undefined): Option => {
    const known = lookUpOption(grammar, name);
    const next = attached === undefined && known.value === 'required' ? rest.shift() : undefined;
    return { text: name, at, harm: known.harm, value: attached === undefined ? next : { text: attached, at } };
  };
  if (text.startsWith('--') || grammar.wordOptions) {
    const [, name = '', attached] = /^([^=]*)(?:=([^]*))?$/.exec(text) ?? [];
    return [option(name, attached)];
  }
  const options = [];
  for (let index = 1; index < text.length; index++) {
    const letter = `-${text[index]}`;
    const name = /\d/.test(letter) && lookUpOption(grammar, letter).harm === null ? '-#' : letter;
    if (lookUpOption(grammar, name).value !== 'none')
      return [...options, option(name, text.slice(index + 1) || undefined)];
    options.push(option(name, undefined));
  }
  return options;
}

async function risksUnder(grammar: Grammar, name: Word, rest: Word[], outer: Call, depth: number): Promise<Risk[]> {
  const call: Call = { ...outer, operands: [], options: [...outer.options] };
  const risks: Risk[] = [];
  let inner: Risk[] = [];
  for (let word = rest.shift(); word; word = rest.shift()) {
    const isOption = call.separator === undefined && /^-./.test(word.text);
    if (isOption && word.text === '--') {
      if (!grammar.wordOptions) call.separator = word.at;
    } else if (isOption) {
      const options = readOptions(grammar, word, rest);
      call.options.push(...options);
      risks.push(...options.flatMap(({ at, harm }) => (harm === undefined ? [] : { at, harm })));
    } else if (grammar.commands) {
      const command = lookUp(grammar.commands, word.text);
      if (command) {
        const subcommand = { wordOptions: grammar.wordOptions, ...command };
        inner = await risksUnder(subcommand, word, rest.splice(0), { ...call, separator: undefined }, depth);
      } else {
        risks.push({ at: word.at, harm: null });
        // After an unknown option, the word may be its value. Otherwise the rest is that unknown subcommand's.
        if (!risks.some(({ at, harm }) => at === word.at - 1 && harm === null)) break;
      }
    } else {
      call.operands.push(word);
      if (call.operands.filter(({ text }) => !/^\w+=/.test(text)).length > (grammar.runsAfter ?? Infinity))
        inner = await risksOfCommand([word, ...rest.splice(0)], outer.mayExist, depth + 1);
    }
  }
  const given = { ...call, options: call.options.slice(outer.options.length) };
  const own = grammar.harm && !has(given, grammar.unless ?? '') ? risky([name], grammar.harm) : [];
  return [...own, ...risks, ...((await grammar.check?.(call)) ?? []), ...inner];
}

function risksOfCommand([name, ...rest]: Word[], exists: Call['mayExist'], depth: number): Promise<Risk[]> | Risk[] {
  const grammar = name && lookUp(PROGRAMS, basename(name.text).replace(/^mkfs\..*/, 'mkfs'));
  if (!grammar) return [];
  if (depth > MAX_WRAPPERS) return risky([name]);
  return risksUnder(grammar, name, rest, { operands: [], options: [], mayExist: exists }, depth);
}

/**
 * The words of a command that may discard work or run another program. For a common program, that is every subcommand
 * and option but those known not to. A program that is not known, or that exists to run code, has none.
 */
export async function risksOf(argv: string[], cwd: string): Promise<Risk[]> {
  const words = argv.map((text, at) => ({ text, at }));
  const drops = words.filter(({ text }) => DROPS_DATA.test(text));
  const risks = await risksOfCommand(words, (path) => mayExist(resolve(cwd, path)), 0);
  return [...risks, ...risky(drops, 'Deletes data from a database')];
}
