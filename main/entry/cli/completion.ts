import type { Command as Program, Option } from 'commander';

// The shell only passes its words on, so a script that was saved once stays right after an update.
export const COMPLETION_SCRIPTS = {
  bash: `_wheelhouse() {
  COMPREPLY=($(wheelhouse complete --line "\${COMP_LINE:0:COMP_POINT}" -- "$2"))
}
complete -o default -F _wheelhouse wheelhouse`,
  zsh: `_wheelhouse() {
  local -a found=(\${(f)"$(wheelhouse complete -- "\${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _wheelhouse wheelhouse`,
  fish: `complete -c wheelhouse -a '(wheelhouse complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'`,
};

/** Values that only the running cockpit knows, by the name of their argument or flag, alone or after its group's. */
export type LiveValues = (group: string, name: string, host: string | undefined) => Promise<string[]>;

const FLAG_AND_VALUE = /^(--[\w-]+)=(.*)/;
/** A word of a line that is still being typed, so its last quote may be open. */
const WORD = /(?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|[^\s"'\\])+/g;

const takesValue = (option: Option | undefined): option is Option => option?.required ?? false;

/** What the last of `words` could be. */
export async function completions(program: Program, words: string[], live: LiveValues): Promise<string[]> {
  const before = words.slice(0, -1).flatMap((word) => FLAG_AND_VALUE.exec(word)?.slice(1) ?? word);
  const partial = words.at(-1) ?? '';
  const [, flag, value = ''] = FLAG_AND_VALUE.exec(partial) ?? [];
  if (flag) return (await completions(program, [...before, flag, value], live)).map((each) => `${flag}=${each}`);
  let command = program;
  let position = 0;
  let awaiting: Option | undefined;
  let host: string | undefined;
  const options = (): Option[] => [...new Set([...command.options, ...program.options])];
  for (const word of before) {
    const child = command.commands.find((each) => each.name() === word);
    if (takesValue(awaiting)) {
      if (awaiting.name() === 'host') host = word;
      awaiting = undefined;
    } else if (word.startsWith('-')) awaiting = options().find(({ long }) => long === word);
    else if (child) command = child;
    else position += 1;
  }

  async function candidates(): Promise<string[]> {
    if (!takesValue(awaiting) && partial.startsWith('-'))
      return [...options().flatMap(({ long }) => long ?? []), '--help'];
    if (!takesValue(awaiting) && command.commands.length > 0)
      return command
        .createHelp()
        .visibleCommands(command)
        .map((each) => each.name());
    const wanted = takesValue(awaiting) ? awaiting : command.registeredArguments[position];
    return wanted ? (wanted.argChoices ?? live(command.parent?.name() ?? '', wanted.name(), host).catch(() => [])) : [];
  }
  // A shell puts these on the command line as they are.
  return (await candidates()).filter((each) => each.startsWith(partial) && /^[\w@:.-]+$/.test(each));
}

/** Bash cuts its own words at @, : and =, so it gives the whole line, and takes only what replaces the last `piece`. */
export async function lineCompletions(
  program: Program,
  line: string,
  piece: string,
  live: LiveValues,
): Promise<string[]> {
  // The dot makes an empty last word count.
  const words = (`${line}.`.match(WORD) ?? []).map((word) => word.replace(/["']/g, ''));
  const last = words.pop()?.slice(0, -1) ?? '';
  const found = await completions(program, [...words.slice(1), last], live);
  return found.map((each) => each.slice(Math.max(0, last.length - piece.length)));
}
