import { fold, spansOf } from '../../../shared/features/search/text';

const BEFORE = 30;
const LENGTH = 140;
const STRETCH = 1_000;

/** The line that has most of the words, cut down around the first of them. */
export function snippetOf(text: string, words: string[]): string {
  let best = { line: '', count: -1 };
  for (const line of text.split(/[\r\n]+/)) {
    const folded = fold(line);
    const count = words.filter((word) => folded.includes(word)).length;
    if (count > best.count) best = { line: line.trim(), count };
  }
  const { line } = best;
  // Tracing a match back to its place is slow, so a long line is first narrowed to a stretch that has one.
  let from = 0;
  const hasWord = (part: string): boolean => words.some((word) => part.includes(word));
  while (from + 2 * STRETCH < line.length && !hasWord(fold(line.slice(from, from + 2 * STRETCH)))) from += STRETCH;
  const first = from + (spansOf(line.slice(from, from + 2 * STRETCH), words)[0]?.[0] ?? 0);
  const start = first > 2 * BEFORE ? first - BEFORE : 0;
  const shown = line.slice(start, start + LENGTH).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${start > 0 ? '…' : ''}${shown}${start + LENGTH < line.length ? '…' : ''}`;
}
