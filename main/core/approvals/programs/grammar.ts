/** An argument, and its place in the command. */
export interface Word {
  text: string;
  at: number;
}

/** A word that is not known to be safe. */
export interface Risk {
  at: number;
  /** What it is known to do, for a card's hint; null when nothing is known of it. */
  harm: string | null;
  /** The place of the runner's task that it is given to. A rule that stops short of that covers whatever is run. */
  task?: number;
}

/** A command's arguments, once its options are told from its operands. */
export interface Call {
  operands: Word[];
  /** Each option that was given, with its value if it takes one. */
  options: (Word & { value?: Word; isListed: boolean })[];
  /** The place of `--`, if there is one. */
  separator?: number;
  mayExist: (path: string) => Promise<boolean>;
}

/**
 * What is known of a program or a subcommand. Lists are words with spaces between. In a list of options, `-m=` must
 * have a value, `-U?` may have one attached, and `-#` stands for a number.
 */
export interface Grammar {
  /** The options that neither discard work nor run another program. A `*` among them stands for all but the `harmful`. */
  safe?: string;
  /** Lists of options by the harm that they do. */
  harmful?: Record<string, string>;
  /** The harm of the command itself, unless it has one of the options in `unless`. */
  harm?: string;
  unless?: string;
  /** Subcommands, by lists of their names. One that is not here is not known to be safe. */
  commands?: Record<string, Grammar>;
  /** Its options are whole words after one dash, never bundled letters. */
  wordOptions?: boolean;
  /** After that many operands comes a command that it runs. */
  runsAfter?: number;
  check?(call: Call): Risk[] | Promise<Risk[]>;
  /** The options whose values are text, such as a pattern or a message, and never a path. `*` for every argument. */
  text?: string;
  /** The operands that are such text. */
  textOperands?(call: Call): Word[];
  /** The paths that it opens though no word spells them out. */
  implies?(call: Call): string[];
  /** The options that name a folder from which its other paths start. */
  enters?: string;
  trait?: Trait;
}

/** What matters to the other parts of a command, or to an exception. */
export type Trait =
  /** It reads all that is in a folder that it is given. */
  | 'searches'
  /** Its input tells it what to run or which files to touch. */
  | 'obeys-input'
  /** It may put a link where a later part looks for a file. */
  | 'makes-links'
  /** The same, but only if there is a link in what it is given. */
  | 'copies-links';

export const HARMS = {
  discards: 'Discards uncommitted work',
  runs: 'Can run another program',
  overwrites: 'Overwrites files',
  deletesFolders: 'Deletes folders with everything in them',
  infrastructure: 'Deletes infrastructure',
};

/** It has no option that could do harm. */
export const HARMLESS: Grammar = { safe: '*' };

export const risky = (words: Word[], harm: string | null = null): Risk[] => words.map(({ at }) => ({ at, harm }));

export const has = ({ options }: Call, names: string): boolean =>
  options.some(({ text }) => names.split(' ').includes(text));

export const valuesOf = ({ options }: Call, names = ''): Word[] =>
  options.flatMap(({ text, value }) => (names.split(' ').includes(text) && value) || []);

/** As with `grep` and `sed`, whose first operand is a pattern or a script, unless an option gives that. */
export const firstOperandUnless =
  (options: string) =>
  (call: Call): Word[] =>
    has(call, options) ? [] : call.operands.slice(0, 1);
