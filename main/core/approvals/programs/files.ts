import { basename } from 'node:path';
import { HARMLESS, HARMS, has, risky, valuesOf, type Call, type Grammar, type Risk, type Word } from './grammar';

/** Without a dash, tar's first word is a bundle of options all the same. */
function checkTar(call: Call): Risk[] {
  const bundle = call.operands.filter(({ at, text }: Word) => at === 1 && !/^[ctvfzjJ]+$/.test(text));
  return has(call, '-c --create -t --list') || call.operands[0]?.at === 1
    ? risky(bundle)
    : risky(call.operands.slice(0, 1));
}

/** What goes into a folder keeps its name there, and a link of that name is written through. */
function copiesMade(call: Call): string[] {
  const sources = [...call.operands];
  const target = valuesOf(call, '-t --target-directory')[0] ?? sources.pop();
  return sources.map(({ text }) => `${target?.text}/${basename(text)}`);
}

const DESTROYS: Grammar = { harm: 'Overwrites data beyond recovery', safe: '*' };

/** Programs that find, move and remove files. */
export const FILE_PROGRAMS: Record<string, Grammar> = {
  'ls stat mkdir rmdir touch tee': HARMLESS,
  du: { safe: '-s -h -a -c -k -m -b -x -d= --max-depth= --exclude= --apparent-size --summarize --human-readable' },
  'cp mv': { safe: '* -t= --target-directory=', implies: copiesMade, trait: 'copies-links' },
  'patch cpio ed ex': { safe: '*', trait: 'obeys-input' },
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
  ln: {
    safe: '-s --symbolic -r --relative -n -v',
    harmful: { [HARMS.overwrites]: '-f --force' },
    trait: 'makes-links',
  },
  'find gfind': {
    wordOptions: true,
    text: '-name -iname -path -ipath -wholename -regex -iregex -lname -printf -perm',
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
  tree: {
    safe: '-a -d -f -F -h -i -l -p -s -t -r -C -D -J -n -L= -I= -P= --dirsfirst --gitignore --noreport --prune --du',
    text: '-I -P',
    // It reads on in a bundle and takes each value from the next word, so `-Po x file` writes that file.
    check: ({ options }) => risky(options.filter(({ at, value }) => value?.at === at && /\D/.test(value.text))),
  },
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
    enters: '-C --directory',
    trait: 'makes-links',
  },
  zip: { safe: '-r -q -v -j -x -#', harmful: { 'Deletes the files that it packs': '-m --move' } },
  unzip: { safe: '-l -t -p -q -v -n -j -x -d=', harmful: { [HARMS.overwrites]: '-o' }, trait: 'makes-links' },
  rsync: {
    trait: 'makes-links',
    safe: `-a --archive -r --recursive -v --verbose -z --compress -h -l -p -t -u --update -c --checksum -i -n --dry-run -P
      --progress --stats --exclude= --include= --ignore-existing`,
    harmful: {
      'Deletes files that the other side lacks': '--delete --del --delete-before --delete-after --delete-excluded',
      'Deletes the files that it copies': '--remove-source-files',
      [HARMS.runs]: '-e= --rsh= --rsync-path=',
    },
  },
};
