const SUGGESTION = /^(.* '(.*)')(?:\n\(Did you mean (?:one of )?(.*)\?\))?$/;
/** From this length on, a word that begins right is still recognised with two slips in it. */
const LONG_WORD = 6;

/** Whether so many letters, added, dropped, changed or swapped, can make one word of the other. */
function isWithinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (a[0] === b[0]) return isWithinEdits(a.slice(1), b.slice(1), edits);
  if (edits === 0) return false;
  const without = (fromA: number, fromB: number): boolean => isWithinEdits(a.slice(fromA), b.slice(fromB), edits - 1);
  return without(1, 0) || without(0, 1) || without(1, 1) || (a[0] === b[1] && a[1] === b[0] && without(2, 2));
}

function isAbbreviation(short: string, word: string): boolean {
  let found = 0;
  for (const letter of word) if (letter === short[found]) found++;
  return found === short.length;
}

function isNear(...words: [typed: string, known: string]): boolean {
  const [typed = '', known = ''] = words.map((word) => word.replace(/^--/, '').toLowerCase());
  if (typed[0] !== known[0]) return isWithinEdits(typed, known, 1);
  return isAbbreviation(typed, known) || isWithinEdits(typed, known, typed.length < LONG_WORD ? 1 : 2);
}

/**
 * Rewrites the library's message for an unknown command or flag, which suggests words with under half their letters in
 * common, such as "update" for "create". A word that is one of `flags` without its dashes leads to that flag.
 */
export function withNearSuggestions(message: string, flags: string[]): string {
  const [, fault = message, typed = '', offered] = SUGGESTION.exec(message) ?? [];
  const near = flags.includes(`--${typed}`)
    ? [`--${typed}`]
    : (offered?.split(', ') ?? []).filter((known) => isNear(typed, known));
  return near.length > 0 ? `${fault} (Did you mean ${near.join(' or ')}?)` : fault;
}
