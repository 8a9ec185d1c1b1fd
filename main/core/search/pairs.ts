const BASE = 0x110000;
const SPACE = 0x20;

const tokenOf = (code: number): string => code.toString(36);

/** The token that finds a word of one or two characters. */
export const shortToken = (word: string): string =>
  tokenOf([...word].reduce((code, character) => code * BASE + (character.codePointAt(0) ?? 0), 0));

/** A token for each different character and pair of characters in a text. No word has a space or what is below it. */
export function shortTokens(text: string): string {
  const codes = new Set<number>();
  let previous = 0;
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    if (code > SPACE) codes.add(code).add(previous * BASE + code);
    previous = code > SPACE ? code : 0;
  }
  return Array.from(codes, tokenOf).join(' ');
}
