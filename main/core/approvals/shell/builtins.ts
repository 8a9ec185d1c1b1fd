/** The builtins and keywords of bash and zsh that can change what a later command means, or where it runs. */
const STATEFUL =
  `- . alias autoload bg bind bindkey break builtin bye caller chdir compadd comparguments compcall compctl
  compdescribe compfiles compgen compgroups complete compopt compquote compset comptags comptry compvalues continue coproc
  declare dirs disable disown echotc echoti emulate enable end eval exec export fc fg float foreach functions getln getopts
  hash history integer jobs let limit local logout mapfile nocorrect noglob popd print private pushd pushln r read readarray
  readonly rehash repeat return sched set setopt shift shopt source suspend time trap ttyctl typeset ulimit umask unalias
  unfunction unhash unlimit unset unsetopt vared wait zcompile zformat zle zmodload zparseopts zregexparse zstyle exit`.split(
    /\s+/,
  );

export function changesShell([name = '', first = '', ...rest]: string[]): boolean {
  switch (name) {
    case 'command':
      return !/^-[vV]$/.test(first);
    // -v and %n assign a variable, and zsh evaluates a number's argument, which may be an assignment.
    case 'printf':
      return first.startsWith('-') || /%|\\[^nt]/.test(first.replace(/%(%|-?\d*s)/g, ''));
    case 'test':
    case '[':
      return [first, ...rest].some((word) => /^-[vRt]$/.test(word));
    default:
      return STATEFUL.includes(name);
  }
}
