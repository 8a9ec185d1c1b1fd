import { isAbsolute, join } from 'node:path';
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

const OVERWRITES_REMOTE = 'Overwrites history on a remote';
const MOVES_BRANCH = 'Moves or replaces a branch, merged or not';
const LOSES_RECOVERY = 'Deletes what lost work could be recovered from';

const NOISE = '-q --quiet -v --verbose --progress --no-progress';
const DIFF = `-p -u --patch -s --no-patch -U? --unified --raw --stat --numstat --shortstat --dirstat --summary -z
  --compact-summary --name-only --name-status --color --no-color --color-words --color-moved --word-diff --check
  --no-renames -M? --find-renames -C? --find-copies -B? --diff-filter= -S= -G= --pickaxe-regex --pickaxe-all -R -a --text
  -w --ignore-all-space -b --ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines -W
  --function-context --exit-code --quiet --no-ext-diff --no-textconv --submodule --ignore-submodules --no-prefix
  --relative --binary --full-index --abbrev --minimal --patience --histogram --diff-algorithm= -c --cc -m -r`;
const LOG = `${DIFF} -# -n= --max-count= --skip= --oneline --graph --decorate --no-decorate --all --branches --tags --remotes
  --format --pretty --abbrev-commit --date= --since= --after= --until= --before= --author= --committer= --grep= -i -E -F
  --regexp-ignore-case --all-match --invert-grep --merges --no-merges --first-parent --follow --reverse --topo-order
  --date-order --left-right --cherry-pick --ancestry-path --full-history --simplify-by-decoration --source --parents
  --no-walk --not -g --walk-reflogs -L= --count --objects --no-notes`;
const COMBINING = `${NOISE} --ff --no-ff --ff-only --squash --commit --no-commit --no-edit --stat --no-stat --autostash
  --signoff -X= --strategy-option= --allow-unrelated-histories`;
const FETCHING = '--all -p --prune -t --tags --no-tags --depth= --deepen= --unshallow --dry-run --recurse-submodules';
const LISTING = '-l --list --contains --no-contains --merged --no-merged --points-at= --sort= --format= --no-color';
const MESSAGE = '-m --message';
const GIVING_UP = { [HARMS.discards]: '--abort --skip' };
const READING_CONFIG = '--get --get-all --get-regexp -l --list';

/** A refspec with a plus replaces its target, and one with an empty source deletes it. */
const forcedRefspecs =
  (harm: string) =>
  ({ operands }: Call): Risk[] =>
    risky(
      operands.filter(({ text }) => /^[+:]/.test(text)),
      harm,
    );

/** With a branch it switches; with a path it discards. Only the disk tells a lone name of one from the other. */
async function checkCheckout(call: Call): Promise<Risk[]> {
  const [first, ...paths] = call.operands;
  if (!first) return [];
  const folders = valuesOf(call, '-C').map(({ text }) => text);
  const isBranch =
    first.at < (call.separator ?? Infinity) &&
    /^(-|\w[\w./@^~-]*)$/.test(first.text) &&
    (has(call, '-b') ||
      !(await call.mayExist(join(...folders.slice(Math.max(folders.findLastIndex(isAbsolute), 0)), first.text))));
  return risky(isBranch ? paths : call.operands, HARMS.discards);
}

function checkConfig(call: Call): Risk[] {
  const [name, ...values] = call.operands;
  if (has(call, READING_CONFIG) || !name || ['get', 'list'].includes(name.text)) return [];
  // Many settings name a program: an editor, a pager, an alias, a folder of hooks.
  return name.text.includes('.') && values.length === 0 ? [] : risky([name]);
}

/** What it puts in the working tree may be a link. */
const CHECKS_OUT: Grammar = { trait: 'makes-links' };
const STASHING: Grammar = {
  safe: `${NOISE} -m= --message= -u --include-untracked -k --keep-index -S --staged`,
  text: MESSAGE,
};

export const GIT: Grammar = {
  safe: '-C= -P --no-pager --no-optional-locks --literal-pathspecs',
  harmful: { [HARMS.runs]: '-c= --config-env= --exec-path' },
  enters: '-C',
  commands: {
    [`status rev-parse ls-files ls-tree merge-base describe show-ref for-each-ref name-rev check-ignore check-attr
      count-objects cherry version`]: HARMLESS,
    'diff diff-tree diff-index diff-files range-diff': {
      safe: `${DIFF} --cached --staged --no-index --merge-base --no-commit-id`,
      text: '-S -G',
    },
    'log show rev-list whatchanged': { safe: LOG, text: '-S -G --grep --author --format --pretty --date' },
    shortlog: { safe: '-s --summary -n --numbered -e --email --all --no-merges --since= --until= --author=' },
    'blame annotate': { safe: '-L= -w -M? -C? -e -l -s -t -f -n -p --porcelain --line-porcelain --date= --since=' },
    grep: {
      safe: `-n --line-number -i --ignore-case -w -v -l -L --name-only --files-with-matches -c --count -E -F -G -P -I -h -H
        -o -q -p -W -e= -A= -B= -C= -# --and --or --not --cached --untracked --heading --break --color --no-color`,
      harmful: { [HARMS.runs]: '-O? --open-files-in-pager' },
      text: '-e',
      textOperands: (call) => firstOperandUnless('-e')(call).filter(({ at }) => at < (call.separator ?? Infinity)),
      implies: () => ['.'],
      trait: 'searches',
    },
    'cat-file': { safe: '-p -t -s -e' },
    'ls-remote': { safe: '-q --heads --tags --refs --symref --exit-code --get-url' },
    'symbolic-ref': { safe: '-q --quiet --short', check: ({ operands }) => risky(operands.slice(1)) },
    reflog: {
      safe: LOG,
      check: ({ operands }) =>
        risky(
          operands.filter(({ text }) => ['expire', 'delete', 'drop'].includes(text)),
          LOSES_RECOVERY,
        ),
    },
    config: {
      safe: `${READING_CONFIG} --local --global --system --show-origin --show-scope --type= --bool`,
      check: checkConfig,
    },
    remote: { safe: '-v --verbose', commands: { 'show get-url': HARMLESS, 'add update': {} } },
    init: { safe: '-q --quiet -b= --initial-branch=' },
    clone: {
      ...CHECKS_OUT,
      safe: `${NOISE} --depth= -b= --branch= --single-branch --filter= --no-tags --recursive --recurse-submodules`,
    },
    add: { safe: '-A --all -u --update -N --intent-to-add -n --dry-run -v --verbose -f --force --renormalize' },
    mv: { safe: '-k -n --dry-run -v --verbose', trait: 'copies-links', harmful: { [HARMS.overwrites]: '-f --force' } },
    // Unforced, it refuses a file with uncommitted changes.
    rm: { safe: '-r --cached -n --dry-run -q --quiet --ignore-unmatch', harmful: { [HARMS.discards]: '-f --force' } },
    commit: {
      safe: `${NOISE} -m= --message= -F= --file= -a --all --amend --no-edit --allow-empty -s --signoff -n --no-verify -S?
        --no-gpg-sign --author= --date= --fixup= --trailer= --dry-run -o --only`,
      text: MESSAGE,
    },
    apply: {
      safe: '--check --stat --numstat --summary --index --cached -3 --3way -v --verbose -p= --whitespace=',
      trait: 'obeys-input',
    },
    branch: {
      safe: `${NOISE} ${LISTING} -a --all -r --remotes --show-current -d --delete -m --move -c --copy -t --track --no-track
        -u= --set-upstream-to= --unset-upstream`,
      harmful: { 'Deletes a branch, merged or not': '-D', [MOVES_BRANCH]: '-f --force -M -C' },
    },
    tag: { safe: `${LISTING} -n? -a --annotate -m= --message= -s --sign`, text: MESSAGE },
    switch: {
      ...CHECKS_OUT,
      safe: `${NOISE} -c= --create= -d --detach -t --track --no-track`,
      harmful: { [HARMS.discards]: '-f --force --discard-changes', [MOVES_BRANCH]: '-C= --force-create=' },
    },
    checkout: {
      ...CHECKS_OUT,
      safe: `${NOISE} -b= --detach -t --track --no-track`,
      harmful: { [HARMS.discards]: '-f --force --ours --theirs -p --patch', [MOVES_BRANCH]: '-B=' },
      check: checkCheckout,
    },
    restore: {
      ...CHECKS_OUT,
      harm: HARMS.discards,
      unless: '-S --staged',
      safe: `${NOISE} -S --staged -s= --source=`,
      harmful: { [HARMS.discards]: '-W --worktree' },
    },
    reset: { ...CHECKS_OUT, safe: '-q --quiet --soft --mixed', harmful: { [HARMS.discards]: '--hard --merge' } },
    clean: {
      safe: '-n --dry-run -d -x -X -q -e= --exclude=',
      harmful: { 'Deletes untracked files': '-f --force' },
      // A setting can make the force needless.
      harm: 'Deletes untracked files',
      unless: '-n --dry-run -f --force',
    },
    stash: {
      ...STASHING,
      commands: {
        'push save': STASHING,
        'list show': { safe: `${LOG} --include-untracked` },
        'pop apply': { ...CHECKS_OUT, safe: '-q --quiet --index' },
        'drop clear': { harm: HARMS.discards, safe: '-q --quiet' },
      },
    },
    merge: { ...CHECKS_OUT, safe: `${COMBINING} -m= --continue`, harmful: GIVING_UP },
    rebase: {
      ...CHECKS_OUT,
      safe: `${COMBINING} --onto= --continue --autosquash --keep-base`,
      harmful: { ...GIVING_UP, [HARMS.runs]: '-x= --exec=' },
    },
    'cherry-pick revert': {
      ...CHECKS_OUT,
      safe: '-x -n --no-commit --no-edit -m= --mainline= -s --signoff --continue',
      harmful: GIVING_UP,
    },
    fetch: { safe: `${NOISE} ${FETCHING}`, check: forcedRefspecs(MOVES_BRANCH) },
    pull: {
      ...CHECKS_OUT,
      safe: `${COMBINING} ${FETCHING} -r --rebase --no-rebase`,
      check: forcedRefspecs(MOVES_BRANCH),
    },
    push: {
      safe: `${NOISE} -u --set-upstream --tags --follow-tags --all -n --dry-run --atomic --no-verify --porcelain`,
      harmful: {
        [OVERWRITES_REMOTE]: '-f --force --force-with-lease --force-if-includes -d --delete --mirror --prune',
      },
      check: forcedRefspecs(OVERWRITES_REMOTE),
    },
    worktree: {
      commands: {
        list: HARMLESS,
        add: { ...CHECKS_OUT, safe: '-q --quiet -b= -d --detach --track --no-track' },
        remove: { harm: HARMS.deletesFolders, harmful: { [HARMS.discards]: '-f --force' } },
      },
    },
    submodule: {
      safe: '-q --quiet',
      commands: {
        'status summary init sync': { safe: '--recursive --cached' },
        update: { ...CHECKS_OUT, safe: '--init --recursive --depth=', harmful: { [HARMS.discards]: '-f --force' } },
        foreach: { harm: HARMS.runs, safe: '*' },
      },
    },
    bisect: { commands: { 'start good bad old new skip log reset': {}, run: { harm: HARMS.runs, safe: '*' } } },
    gc: { safe: '--auto --quiet --aggressive', harmful: { [LOSES_RECOVERY]: '--prune' } },
    prune: { harm: LOSES_RECOVERY, safe: '*' },
    'update-ref filter-branch filter-repo': { harm: MOVES_BRANCH, safe: '*' },
  },
};
