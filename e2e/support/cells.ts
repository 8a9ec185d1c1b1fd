import xterm, { type IBufferCell, type Terminal } from '@xterm/headless';
import { registerWidthRules } from '../../shared/features/terminals/cell-widths';
import type { Sandbox } from './sandbox';

function styleOf(cell: IBufferCell) {
  const background = `${cell.getBgColorMode()}:${cell.getBgColor()}`;
  // Nothing else of a blank can be seen.
  if (cell.getChars().trim() === '' && !cell.isInverse() && !cell.isUnderline()) return background;
  const attributes = [cell.isBold(), cell.isDim(), cell.isItalic(), cell.isUnderline(), cell.isInverse()];
  return `${cell.getFgColorMode()}:${cell.getFgColor()}/${background}/${attributes.map((on) => Number(on > 0)).join('')}`;
}

function rowsOf({ buffer: { active }, cols, rows }: Terminal) {
  return Array.from({ length: rows }, (_row, y) =>
    Array.from({ length: cols }, (_cell, x) => active.getLine(active.baseY + y)!.getCell(x)!),
  );
}

/** For each row on the screen, the columns at which its look changes. */
function stylesOf(terminal: Terminal, lengths?: number[]) {
  return rowsOf(terminal).map((cells, y) => {
    const styles = cells.slice(0, lengths?.[y]).map(styleOf);
    return styles.flatMap((style, x) => (style === styles[x - 1] ? [] : `${x}=${style}`)).join(' ');
  });
}

export function cellsOf(terminal: Terminal, lengths?: number[]) {
  const { active } = terminal.buffer;
  const row = (y: number) => active.getLine(active.baseY + y)!.translateToString(true);
  return {
    size: [terminal.cols, terminal.rows],
    cursor: [active.cursorX, active.cursorY],
    alternate: active.type === 'alternate',
    text: Array.from({ length: terminal.rows }, (_row, y) => row(y).replace(/ +$/, '')),
    styles: stylesOf(terminal, lengths),
  };
}

/** Our cells and tmux's account of the same. Only to read its colour codes, each row is drawn alone on a second terminal. */
export async function bothCells(terminal: Terminal, sandbox: Sandbox, pane: string) {
  const widths = terminal.unicode.activeVersion;
  const format = '#{pane_width} #{pane_height} #{cursor_x} #{cursor_y} #{alternate_on}';
  const capture = [';', 'capture-pane', '-p', '-t', pane];
  const [state, ...lines] = sandbox
    .tmux('display', '-p', '-t', pane, format, ...capture, ...capture, '-e', '-N', ';', 'display', '-p', 'end')
    .split('\n');
  const [cols, rows, x, y, alternate] = state.split(' ').map(Number);
  const reader = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  registerWidthRules(reader.unicode);
  reader.unicode.activeVersion = widths;
  const styled = lines.slice(rows, 2 * rows).map((line, row) => `\x1b[${row + 1}H${line}`);
  await new Promise<void>((done) => reader.write(styled.join(''), done));
  // tmux 3.3a does not tell the background beyond a row's text.
  const lengths =
    widths === 'tmux-3.3'
      ? rowsOf(reader).map((cells) => cells.findLastIndex((cell) => cell.getChars()) + 1)
      : undefined;
  const theirs = {
    size: [cols, rows],
    cursor: [x, y],
    alternate: alternate === 1,
    text: lines.slice(0, rows),
    styles: stylesOf(reader, lengths),
  };
  return { ours: cellsOf(terminal, lengths), theirs };
}
