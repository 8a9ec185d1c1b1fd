import { basename } from 'node:path';

/** What we say to one kind of interactive shell. A `name` holds only letters, digits, dots and dashes. */
export interface Dialect {
  /** Runs once, after the start-up files. */
  setUp: string;
  /** Prints the exported variables, each ended by NUL. */
  environment: string;
  /** Does what the shell does before each prompt, which is when direnv and mise set a folder's variables. */
  prompt: string;
  /** Prints the words of an alias or function, each ended by NUL, if it is nothing but words. */
  words(name: string): string;
  /** Prints the body of a script that runs an alias or function with the script's arguments. Nothing if it is neither. */
  script(name: string): string;
  /** Keeps that script from reading start-up files. */
  scriptFlags: string[];
}

/** A function counts if it is one line that ends by passing on its arguments, and uses them nowhere else. */
const words = (name: string): string =>
  `if __text=$(alias ${name}); then
    eval "__text=\${__text#*=}"
    typeset -f ${name} >/dev/null && __text=
  else
    __text=$(typeset -f ${name})
    __text=\${__text#*\\{*$'\\n'}
    case $__text in *' "$@"'$'\\n}') __text=\${__text% *} ;; *) __text= ;; esac
  fi
  case $__text in
    '' | *[\\;\\&\\|\\<\\>\\(\\\`]* | *$'\\n'* | *\\$[0-9@*#]* | *\\$\\{[0-9@*#]*) ;;
    *) eval "printf '%s\\\\0' $__text" ;;
  esac`;

const fishWords = (name: string): string =>
  `functions -q ${name}
  and set __lines (functions --no-details ${name} | string trim | string match -rv '^$')
  and test (count $__lines) = 3
  and not string match -q '* --argument-names *' -- $__lines[1]
  and set __text (string replace -rf '^((?:(?!argv)[^;&|<>(])*) \\$argv;?$' '$1' -- $__lines[2])
  and eval "printf '%s\\\\0' $__text"`;

/** Adds to `__text` the functions that it names, and those that they name. */
const withCalledFunctions = `__own=$__text __before=
  while [ "$__text" != "$__before" ]; do
    __before=$__text
    __text=$__own$(typeset -f -- $(printf %s "$__text" | command tr -cs 'A-Za-z0-9_:-' '\\n' | command sort -u))
  done`;

/** The script gets every function and alias, and the unexported variables that are named by those that it calls. */
const script = (name: string, listing: { first: string; variables: string; aliases: string }): string =>
  `if __text=$(alias ${name}; typeset -f ${name}); [ -n "$__text" ]; then
    ${listing.first}
    ${withCalledFunctions}
    for __name in ${listing.variables}; do
      case $__name in [a-zA-Z]*)
        case $__text in *"\\$$__name"* | *"\\\${$__name"*) printenv $__name >/dev/null || typeset -p $__name ;; esac
      esac
    done
    typeset -f
    ${listing.aliases}
    echo '${name} "$@"'
  fi`;

/** Every bash sets these itself, and some cannot be assigned. */
const BASH_VARIABLES = '@(BASH*|EPOCH*|?(E)UID|PPID|GROUPS|?(S)RANDOM|SECONDS|LINENO|FUNCNAME|PIPESTATUS|SHELLOPTS)';

/**
 * A prompt hook often writes the history file, and this shell has read none, so it gets a path where no file can be.
 * The user's own is still what `env` is to show.
 */
const BEFORE_QUESTIONS = 'set +eu; __history=$(command printenv HISTFILE); HISTFILE=/dev/null/none';
const POSIX_ENVIRONMENT =
  'if [ -n "$__history" ]; then /usr/bin/env -0 HISTFILE="$__history"; else /usr/bin/env -0; fi';

const DIALECTS: Record<string, Dialect> = {
  bash: {
    setUp: BEFORE_QUESTIONS,
    environment: POSIX_ENVIRONMENT,
    // A DEBUG trap that puts each command in the window's title would print into our answers. A hook may set one.
    prompt: 'for __hook in "${PROMPT_COMMAND[@]}"; do eval "$__hook"; done; trap - DEBUG',
    words,
    script: (name) =>
      script(name, {
        first: 'shopt -s extglob; echo shopt -s expand_aliases extglob',
        variables: `$(compgen -v -X '${BASH_VARIABLES}')`,
        aliases: 'alias -p',
      }),
    scriptFlags: [],
  },
  zsh: {
    setUp: BEFORE_QUESTIONS,
    environment: POSIX_ENVIRONMENT,
    prompt: 'for __hook in precmd $precmd_functions; do (( $+functions[$__hook] )) && $__hook; done',
    words,
    script: (name) =>
      script(name, {
        first: 'print -r "unalias -a; fpath=(" ${(q)fpath} ")"',
        // Declaring one of zsh's own, such as `commands`, would end the script.
        variables: '$(setopt extendedglob; print -r -- ${(k)parameters[(R)^(*special*|undefined)]})',
        aliases: 'alias -L',
      }),
    scriptFlags: ['-f'],
  },
  fish: {
    setUp: 'true',
    environment: '/usr/bin/env -0',
    prompt: 'emit fish_prompt',
    // An alias is a function there.
    words: fishWords,
    // The script reads the start-up files, which say where other functions are.
    script: (name) => `functions -q ${name}; and functions ${name}; and echo '${name} $argv'`,
    scriptFlags: [],
  },
};

/** Undefined for a shell whose language we do not speak. */
export const dialectOf = (shell: string): Dialect | undefined =>
  Object.entries(DIALECTS).find(([name]) => name === basename(shell))?.[1];
