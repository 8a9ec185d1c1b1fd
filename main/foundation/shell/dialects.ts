import { basename } from 'node:path';

/** What we say to one kind of interactive shell. A `name` holds only letters, digits, dots and dashes. */
export interface Dialect {
  /** Does what the shell does before each prompt, which is when direnv and mise set a folder's variables. */
  prompt: string;
  /** Prints an alias's words, each ended by NUL, if it is nothing but words. */
  aliasWords(name: string): string;
  /** Prints the body of a script that runs an alias or function with the script's arguments. Nothing if it is neither. */
  script(name: string): string;
  /** Keeps that script from reading start-up files. */
  scriptFlags: string[];
}

const isFunction = (name: string): string => `typeset -f ${name} >/dev/null`;

const aliasWords = (name: string): string =>
  `if ! ${isFunction(name)} && __text=$(alias ${name}); then
    eval "__text=\${__text#*=}"
    case $__text in *[\\;\\&\\|\\<\\>\\(\\\`]*) ;; *) eval "printf '%s\\\\0' $__text" ;; esac
  fi`;

/** The script gets every function and alias, and the unexported variables that this one names. */
const script = (name: string, listing: { first: string; variables: string; aliases: string }): string =>
  `if __text=$(alias ${name}; typeset -f ${name}); [ -n "$__text" ]; then
    ${listing.first}
    for __name in ${listing.variables}; do
      case $__name in [a-zA-Z]*)
        case $__text in *"\\$$__name"* | *"\\\${$__name"*) printenv $__name >/dev/null || typeset -p $__name ;; esac
      esac
    done
    typeset -f
    ${listing.aliases}
    echo '${name} "$@"'
  fi`;

const DIALECTS: Record<string, Dialect> = {
  bash: {
    // A prompt hook often writes the history file, and this shell has read none. No file can be at that path.
    prompt: 'HISTFILE=/dev/null/none; for __hook in "${PROMPT_COMMAND[@]}"; do eval "$__hook"; done',
    aliasWords,
    script: (name) =>
      script(name, { first: 'echo shopt -s expand_aliases extglob', variables: '$(compgen -v)', aliases: 'alias -p' }),
    scriptFlags: [],
  },
  zsh: {
    prompt: 'unset HISTFILE; for __hook in precmd $precmd_functions; do (( $+functions[$__hook] )) && $__hook; done',
    aliasWords,
    script: (name) =>
      script(name, {
        first: 'print -r "unalias -a; fpath=(" ${(q)fpath} ")"',
        variables: '${(k)parameters}',
        aliases: 'alias -L',
      }),
    scriptFlags: ['-f'],
  },
  fish: {
    prompt: 'emit fish_prompt',
    // An alias is a function there. The script reads the start-up files, which say where other functions are.
    aliasWords: () => 'true',
    script: (name) => `functions -q ${name}; and functions ${name}; and echo '${name} $argv'`,
    scriptFlags: [],
  },
};

/** Undefined for a shell whose language we do not speak. */
export const dialectOf = (shell: string): Dialect | undefined =>
  Object.entries(DIALECTS).find(([name]) => name === basename(shell))?.[1];
