import type { IBuffer, IBufferCell } from '@xterm/xterm';

/** A numbered colour, an exact one as CSS, or null for the terminal's own. */
export type Colour = number | string | null;

export interface Style {
  foreground: Colour;
  background: Colour;
  bold: boolean;
  dim: boolean;
  inverse: boolean;
}

export interface Run extends Style {
  text: string;
}

/** A line as the program wrote it, however many rows of the terminal it took. */
export type Line = Run[];

const colourOf = (value: number, isDefault: boolean, isExact: boolean): Colour =>
  isDefault ? null : isExact ? `#${value.toString(16).padStart(6, '0')}` : value;

const styleOf = (cell: IBufferCell): Style => ({
  foreground: colourOf(cell.getFgColor(), cell.isFgDefault(), cell.isFgRGB()),
  background: colourOf(cell.getBgColor(), cell.isBgDefault(), cell.isBgRGB()),
  bold: cell.isBold() !== 0,
  dim: cell.isDim() !== 0,
  inverse: cell.isInverse() !== 0,
});

const STYLE_FIELDS = ['foreground', 'background', 'bold', 'dim', 'inverse'] as const;

export const textOf = (line: Line): string => line.map(({ text }) => text).join('');

/** Drops the end of a line that matches, across its runs. */
export function withoutEnd(line: Line, end: RegExp): Line {
  let left = textOf(line).replace(end, '').length;
  return line.flatMap((run) => {
    const text = run.text.slice(0, Math.max(0, left));
    left -= run.text.length;
    return text ? { ...run, text } : [];
  });
}

/** The last `rows` of a terminal. With `joined`, the rows that it wrapped are one line again. */
export function readLines(buffer: IBuffer, rows: number, joined: boolean): Line[] {
  const lines: Line[] = [];
  const cell = buffer.getNullCell();
  let line: Line = [];
  for (let y = Math.max(0, buffer.length - rows); y < buffer.length; y++) {
    const row = buffer.getLine(y);
    if (!(joined && row?.isWrapped) || lines.length === 0) lines.push((line = []));
    for (let x = 0; row?.getCell(x, cell); x++) {
      if (cell.getWidth() === 0) continue;
      const text = (!cell.isInvisible() && cell.getChars()) || ' ';
      const style = styleOf(cell);
      const last = line.at(-1);
      if (last && STYLE_FIELDS.every((field) => last[field] === style[field])) last.text += text;
      else line.push({ ...style, text });
    }
  }
  const trimmed = lines.map((each) => withoutEnd(each, /(?<! ) +$/));
  return trimmed.slice(0, trimmed.findLastIndex((each) => each.length > 0) + 1);
}
