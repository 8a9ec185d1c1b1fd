const PLAIN_FORMS: Record<string, string> = { ς: 'σ', ı: 'i', ß: 'ss', '‘': "'", '’': "'", '“': '"', '”': '"' };

/** Without case, accents or width. Each character is folded alone, so a match can be traced back to its place. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\ufe0f]/g, '')
    .replace(/[ςıß‘’“”]/g, (letter) => PLAIN_FORMS[letter] ?? letter);
}

/** A query has no operators: punctuation is text like any other. */
export function wordsOf(query: string): string[] {
  return [...new Set(fold(query).match(/[^\s\p{Cc}\p{Cs}]+/gu))];
}

export type Span = [start: number, end: number];

/** Where the words occur in the text, in order and without overlap. */
export function spansOf(text: string, words: string[]): Span[] {
  let folded = '';
  const origins: Span[] = [];
  for (const { 0: character, index } of text.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
    folded += fold(character);
    while (origins.length < folded.length) origins.push([index, index + character.length]);
  }
  const found: Span[] = [];
  for (const word of words) {
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) {
      found.push([origins[at]?.[0] ?? 0, origins[at + word.length - 1]?.[1] ?? 0]);
    }
  }
  const merged: Span[] = [];
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
