import { stripVTControlCharacters } from 'node:util';
import { cellsOf } from '../../../shared/features/terminals/cell-widths';
import { RULE_CHARACTERS } from '../../../shared/features/terminals/horizontal-rule';

/** Spaces, or a horizontal rule. */
const FILLER = new RegExp(`([ ${RULE_CHARACTERS}])\\1+`, 'g');
/** What is left of a filler, so that it still reads as one. */
const KEPT_CELLS = 8;

function fitLine(line: string, cols: number): string {
  const excess = cellsOf(stripVTControlCharacters(line)) - cols;
  if (excess <= 0) return line;
  const filler = [...line.matchAll(FILLER)].findLast(([run]) => run.length >= excess + KEPT_CELLS);
  return filler ? line.slice(0, filler.index) + line.slice(filler.index + excess) : line;
}

/**
 * Shortens the rules and padding with which a full-screen program filled a wider terminal, since an ended one cannot
 * draw again. A line that has none to spare is left to wrap, so no text is lost.
 */
export const fitScreen = (screen: string, cols: number): string =>
  screen
    .split('\n')
    .map((line) => fitLine(line, cols))
    .join('\n');
