/** Spellings of flags, and whether a value follows each. */
export type Flags = Record<string, 'switch' | 'value' | 'optional value'>;

export interface Flag {
  name: string;
  value: string | undefined;
}

const endOfFlags = (args: string[]): number => (args.includes('--') ? args.indexOf('--') : args.length);

/** Reads `--name=value` and `-nvalue` as well as a bare name. */
function splitWord(word: string, flags: Flags): Flag {
  const [, name = word, value] = /^(--[^=]+)=([^]*)$/.exec(word) ?? [];
  const short = word.slice(0, 2);
  return word.length > 2 && flags[short] === 'value'
    ? { name: short, value: word.slice(2).replace(/^=/, '') }
    : { name, value };
}

/** Separates the given flags from the rest of a profile's arguments. Both keep their order. */
export function takeFlags(args: string[], flags: Flags): { taken: Flag[]; rest: string[] } {
  const words = args.slice(0, endOfFlags(args));
  const taken: Flag[] = [];
  const rest: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const { name, value } = splitWord(word, flags);
    if (!Object.hasOwn(flags, name)) {
      rest.push(word);
      continue;
    }
    const takesNext = flags[name] === 'value' || (flags[name] === 'optional value' && !words[0]?.startsWith('-'));
    taken.push({ name, value: value ?? (takesNext ? words.shift() : undefined) });
  }
  return { taken, rest: [...rest, ...args.slice(endOfFlags(args))] };
}

/** Puts our flags after a profile's own, but before a `--`, after which they would be taken as a prompt. */
export const addFlags = (args: string[], ours: string[]): string[] => args.toSpliced(endOfFlags(args), 0, ...ours);

/** A chosen model replaces the profile's. `flags` are the agent's spellings, which include `--model`. */
export const withModel = (
  args: string[],
  model: string | undefined,
  flags: Flags = { '--model': 'value' },
): string[] => (model === undefined ? args : addFlags(takeFlags(args, flags).rest, [`--model=${model}`]));
