import { HARMS, has, risky, type Call, type Grammar, type Risk, type Word } from './grammar';

/** Text up to the next `end`. sed passes over one in brackets, so such brackets are not taken. */
const upTo = (end: string): string =>
  String.raw`(?:\\.|\[(?!\^?\])(?:\[:\w+:\]|(?!${end})[^\][\n])+\]|(?!${end})[^[\\\n])*${end}`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/${upTo('/')}I?)`;
const SUBSTITUTION = String.raw`s(?<end>[/|#,:@!])${upTo(String.raw`\k<end>`)}(?:\\.|(?!\k<end>)[^\\\n])*\k<end>[gpiI\d]*`;
const SED_COMMAND = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))?)?[ !]*(?:\{|(?:${SUBSTITUTION}|[pdqnN=}])(?= *(?:[;}]|$)))`;
/** Leaves out the commands that run a program, or read or write another file. */
const PRINTING_SED_SCRIPT = new RegExp(`^(?:[ ;]*${SED_COMMAND})*[ ;]*$`);
const MAX_SCRIPT_LENGTH = 500;

function checkSed(call: Call): Risk[] {
  const given = call.options.flatMap(({ text, value }) => (['-e', '--expression'].includes(text) && value) || []);
  const scripts = given.length > 0 ? given : call.operands.slice(0, 1);
  return risky(scripts.filter(({ text }) => text.length > MAX_SCRIPT_LENGTH || !PRINTING_SED_SCRIPT.test(text)));
}

/** Only a print can redirect or pipe, and only `system` and `getline` can start a program. */
const checkAwk = ({ operands }: Call): Risk[] =>
  risky(operands.slice(0, 1).filter(({ text }) => /system|getline|@|\\\n|print[^]*[>|]/.test(text)));

/** Its second operand is a file that it writes. */
const writesSecond = ({ operands }: Call): Risk[] => risky(operands.slice(1), HARMS.overwrites);

/** Without a dash, tar's first word is a bundle of options all the same. */
function checkTar(call: Call): Risk[] {
  const bundle = call.operands.filter(({ at, text }: Word) => at === 1 && !/^[ctvfzjJ]+$/.test(text));
  return has(call, '-c --create -t --list') || call.operands[0]?.at === 1
    ? risky(bundle)
    : risky(call.operands.slice(0, 1));
}

const DESTROYS: Grammar = { harm: 'Overwrites data beyond recovery', safe: '*' };

/** Programs that read and write files. Those that can only read, such as `cat` and `grep`, need no entry. */
export const FILE_PROGRAMS: Record<string, Grammar> = {
  rm: { safe: '-f --force -v --verbose -d --dir -i', harmful: { [HARMS.deletesFolders]: '-r -R --recursive' } },
  'shred wipefs mkfs truncate': DESTROYS,
  dd: {
    check: ({ operands }) =>
      risky(
        operands.filter(({ text }) => text.startsWith('of=')),
        DESTROYS.harm,
      ),
  },
  'chmod chown chgrp': {
    safe: '-v -c -f -h -x -w -r',
    harmful: { 'Changes who may use a whole folder': '-R --recursive' },
  },
  ln: { safe: '-s --symbolic -r --relative -n -v', harmful: { [HARMS.overwrites]: '-f --force' } },
  'find gfind': {
    wordOptions: true,
    safe: `-H -L -P -E -name= -iname= -path= -ipath= -wholename= -regex= -iregex= -regextype= -lname= -type= -xtype= -size=
      -perm= -user= -group= -links= -mtime= -mmin= -atime= -amin= -ctime= -cmin= -newer= -newermt= -maxdepth= -mindepth=
      -empty -readable -writable -executable -depth -xdev -mount -follow -prune -quit -true -false -not -a -and -o -or
      -print -print0 -printf= -ls`,
    harmful: {
      'Deletes the files that it finds': '-delete',
      [HARMS.runs]: '-exec -execdir -ok -okdir',
      [HARMS.overwrites]: '-fprint= -fprint0= -fprintf= -fls=',
    },
    check: ({ operands }) =>
      risky(
        operands.filter(({ text }) => text === 'rm'),
        'Deletes the files that it finds',
      ),
  },
  'fd fdfind': {
    safe: `-H --hidden -I --no-ignore -u -s -i -g --glob -F -a -L -p --full-path -0 -1 -d= --max-depth= -t= --type= -e=
      --extension= -E= --exclude= -S= --size= --changed-within= --changed-before= --max-results= --color=`,
    harmful: { [HARMS.runs]: '-x --exec -X --exec-batch' },
  },
  // ripgrep takes no shortened options, so its few harmful ones can be named.
  rg: { safe: '*', harmful: { [HARMS.runs]: '--pre= --hostname-bin=' } },
  'sed gsed': {
    safe: '-n --quiet --silent -E -r --regexp-extended -s -z -u -e= --expression=',
    harmful: { [HARMS.overwrites]: '-i? --in-place' },
    check: checkSed,
  },
  'awk gawk mawk nawk': { safe: '-F= -v=', check: checkAwk },
  sort: {
    safe: `-b -c -C -d -f -g -h -i -M -m -n -R -r -s -u -V -z -k= -t= --key= --field-separator= --reverse --unique --stable
      --numeric-sort --human-numeric-sort --version-sort --ignore-case`,
    harmful: { [HARMS.overwrites]: '-o= --output=', [HARMS.runs]: '--compress-program=' },
  },
  uniq: { safe: '-c --count -d --repeated -D -u --unique -i --ignore-case -z -f= -s= -w=', check: writesSecond },
  xxd: { safe: '-a -b -e -i -p -u -c= -g= -l= -s=', check: writesSecond },
  tree: {
    safe: '-a -d -f -F -h -i -l -p -s -t -r -C -D -J -n -L= -I= -P= --dirsfirst --gitignore --noreport --prune --du',
  },
  yq: { safe: '-r -e -n -P -C -M -N -c -y -o= -p= -I=', harmful: { [HARMS.overwrites]: '-i --inplace --in-place' } },
  'less more man': {
    safe: '-N -R -S -F -X',
    check: ({ operands }) => risky(operands.filter(({ text }) => /^\+/.test(text))),
  },
  'tar gtar bsdtar': {
    // The archive's name counts as an operand: in a bundle, -f need not come last.
    safe: '-c --create -t --list -f --file -v --verbose -z --gzip -j -J --zstd -C= --directory= --exclude=',
    harmful: {
      [HARMS.overwrites]: '-x --extract --get',
      [HARMS.runs]: '-I= --use-compress-program= --to-command= --checkpoint-action=',
      'Deletes the files that it packs': '--remove-files',
    },
    check: checkTar,
  },
  zip: { safe: '-r -q -v -j -x -#', harmful: { 'Deletes the files that it packs': '-m --move' } },
  unzip: { safe: '-l -t -p -q -v -n -j -x -d=', harmful: { [HARMS.overwrites]: '-o' } },
  rsync: {
    safe: `-a --archive -r --recursive -v --verbose -z --compress -h -l -p -t -u --update -c --checksum -i -n --dry-run -P
      --progress --stats --exclude= --include= --ignore-existing`,
    harmful: {
      'Deletes files that the other side lacks': '--delete --del --delete-before --delete-after --delete-excluded',
      'Deletes the files that it copies': '--remove-source-files',
      [HARMS.runs]: '-e= --rsh= --rsync-path=',
    },
  },
};
