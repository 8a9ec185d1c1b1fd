import {
  firstOperandUnless,
  HARMLESS,
  HARMS,
  has,
  risky,
  valuesOf,
  type Call,
  type Grammar,
  type Risk,
} from './grammar';

/** Text up to the next `end`. sed passes over one in brackets, so such brackets are not taken. */
const upTo = (end: string): string =>
  String.raw`(?:\\.|\[(?!\^?\])(?:\[:\w+:\]|(?!${end})[^\][\n])+\]|(?!${end})[^[\\\n])*${end}`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/${upTo('/')}I?)`;
const SUBSTITUTION = String.raw`s(?<end>[/|#,:@!])${upTo(String.raw`\k<end>`)}(?:\\.|(?!\k<end>)[^\\\n])*\k<end>[gpiI\d]*`;
const SED_COMMAND = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))?)?[ !]*(?:\{|(?:${SUBSTITUTION}|[pdqnN=}])(?= *(?:[;}]|$)))`;
/** Leaves out the commands that run a program, or read or write another file. */
const PRINTING_SED_SCRIPT = new RegExp(`^(?:[ ;]*${SED_COMMAND})*[ ;]*$`);
const MAX_SCRIPT_LENGTH = 500;

const sedScript = firstOperandUnless('-e --expression');

/** On macOS, and to any awk, options end at the first operand. A later one's value is then a file, and not text. */
function lateOptions({ operands, options }: Call): Risk[] {
  const first = operands.find(({ text }) => text !== '')?.at ?? Infinity;
  return risky(options.filter(({ at, value }) => value && at > first));
}

function checkSed(call: Call): Risk[] {
  const scripts = [...valuesOf(call, '-e --expression'), ...sedScript(call)];
  const unknown = scripts.filter(({ text }) => text.length > MAX_SCRIPT_LENGTH || !PRINTING_SED_SCRIPT.test(text));
  return [...risky(unknown), ...lateOptions(call)];
}

/** Only a print can redirect or pipe, only `system` and `getline` can start a program, and `ARGV` names files. */
const checkAwk = (call: Call): Risk[] => [
  ...risky(
    call.operands.slice(0, 1).filter(({ text }) => /system|getline|ARG[CV]|SYMTAB|@|\\\n|print[^]*[>|]/.test(text)),
  ),
  ...lateOptions(call),
];

/** Its second operand is a file that it writes. */
const writesSecond = ({ operands }: Call): Risk[] => risky(operands.slice(1), HARMS.overwrites);

/** Besides the files that it is given, jq reads only modules. */
const checkJq = (call: Call): Risk[] =>
  risky(call.operands.filter(({ text }) => /\b(import|include)\s*["#]/.test(text)));

/** An option that is not listed is as safe. But it may take a value, so then no operand is known to be the pattern. */
const SEARCHING = `-e= --regexp= -A= -B= -C= -m= -n --line-number -i --ignore-case -v --invert-match -w --word-regexp -x -l
  --files-with-matches -c --count -o --only-matching -q --quiet -s -a -F --fixed-strings -P -H -I`;

const hasUnlisted = ({ options }: Call): boolean => options.some(({ isListed }) => !isListed);

/** A search that may have been given no file starts in the current folder. */
const searchedByDefault = (call: Call): string[] =>
  hasUnlisted(call) || call.operands.length <= firstOperandUnless('-e --regexp')(call).length ? ['.'] : [];

/** Programs that print, search and transform text. */
export const TEXT_PROGRAMS: Record<string, Grammar> = {
  'echo tr basename dirname': { safe: '*', text: '*' },
  'cat nl': HARMLESS,
  diff: { safe: '*', trait: 'searches' },
  wc: { safe: '-l --lines -w --words -c --bytes -m --chars -L' },
  'head tail': { safe: '* -n= -c=' },
  cut: { safe: '* -d= -f= -c= -s', text: '-d', check: lateOptions },
  jq: { safe: '* -r -c -e -s -n -S -j -R', check: checkJq, textOperands: firstOperandUnless('') },
  'grep egrep fgrep': {
    safe: `* ${SEARCHING} -# -r -R --recursive -E -G -h -L --color --include= --exclude= --exclude-dir=`,
    // Claude Code's grep may be ugrep.
    harmful: { [HARMS.runs]: '--filter= --pager --view --config', [HARMS.overwrites]: '--save-config' },
    text: '-e --regexp --include --exclude --exclude-dir',
    textOperands: firstOperandUnless('-e --regexp'),
    implies: (call) => (has(call, '-r -R --recursive') || hasUnlisted(call) ? searchedByDefault(call) : []),
    trait: 'searches',
  },
  // ripgrep takes no shortened options, so its few harmful ones can be named.
  rg: {
    safe: `* ${SEARCHING} -g= --glob= --iglob= -t= --type= -T= --type-not= -S --smart-case -u -U --multiline -N --hidden
      --no-ignore --heading --no-heading --files --json --column --color= --sort= -M= --max-columns= --max-depth=`,
    harmful: { [HARMS.runs]: '--pre= --hostname-bin=' },
    text: '-e --regexp -g --glob --iglob',
    textOperands: firstOperandUnless('-e --regexp --files'),
    implies: searchedByDefault,
    trait: 'searches',
  },
  'sed gsed': {
    safe: '-n --quiet --silent -E -r --regexp-extended -s -z -u -e= --expression=',
    harmful: { [HARMS.overwrites]: '-i? --in-place' },
    check: checkSed,
    text: '-e --expression',
    textOperands: sedScript,
  },
  'awk gawk mawk nawk': { safe: '-F= -v=', check: checkAwk, text: '-F', textOperands: firstOperandUnless('') },
  sort: {
    safe: `-b -c -C -d -f -g -h -i -M -m -n -R -r -s -u -V -z -k= -t= --key= --field-separator= --reverse --unique --stable
      --numeric-sort --human-numeric-sort --version-sort --ignore-case`,
    harmful: { [HARMS.overwrites]: '-o= --output=', [HARMS.runs]: '--compress-program=' },
    text: '-t --field-separator',
  },
  uniq: { safe: '-c --count -d --repeated -D -u --unique -i --ignore-case -z -f= -s= -w=', check: writesSecond },
  xxd: { safe: '-a -b -e -i -p -u -c= -g= -l= -s=', check: writesSecond },
  yq: { safe: '-r -e -n -P -C -M -N -c -y -o= -p= -I=', harmful: { [HARMS.overwrites]: '-i --inplace --in-place' } },
};
