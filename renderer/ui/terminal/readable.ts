import { colord, extend } from 'colord';
import a11y from 'colord/plugins/a11y';
import mix from 'colord/plugins/mix';

extend([a11y, mix]);

// A screen repeats a few pairs many times, but a true-colour picture has no end of them.
const MOST_REMEMBERED = 2_000;
const remembered = new Map<string, string>();

function adjust(colour: string, background: string, dim: boolean): string {
  const wanted = dim ? colord(colour).mix(background, 0.4) : colord(colour);
  const furthest = colord('#000').isReadable(background) ? '#000' : '#fff';
  for (let share = 0; share < 1; share += 0.05) {
    const tried = wanted.mix(furthest, share).toHex();
    if (colord(tried).isReadable(background)) return tried;
  }
  return furthest;
}

/** A program's colour, moved just far enough for a contrast of 4.5, as xterm.js does in a live terminal. */
export function readable(colour: string, background: string, dim: boolean): string {
  const key = `${colour} ${background} ${dim}`;
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const result = remembered.get(key) ?? adjust(colour, background, dim);
  remembered.set(key, result);
  return result;
}
