// Turns a headless xterm's cells back into text, and into the escape sequences that would draw them.
import type xterm from '@xterm/headless';
import { internalsOf, type Internals, type Style } from './xterm-internals';

const CSI = '\x1b[';
const PLAIN = `${CSI}m`;
const MOUSE_MODES = { none: null, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODINGS: Record<string, number> = { SGR: 1006, SGR_PIXELS: 1016 };
const STEADY_CURSORS: Record<string, number> = { block: 2, underline: 4, bar: 6 };

function colourCode(base: 30 | 40, colour: number, isRgb: boolean): string {
  if (isRgb) return `${base + 8};2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}`;
  return colour < 8 ? `${base + colour}` : colour < 16 ? `${base + 52 + colour}` : `${base + 8};5;${colour}`;
}

/** Empty for the default style. */
function codesOf(style: Style): string {
  if (style.isAttributeDefault()) return '';
  return [
    style.isBold() && 1,
    style.isDim() && 2,
    style.isItalic() && 3,
    style.isUnderline() && 4,
    style.isBlink() && 5,
    style.isInverse() && 7,
    style.isInvisible() && 8,
    style.isStrikethrough() && 9,
    style.isOverline() && 53,
    !style.isFgDefault() && colourCode(30, style.getFgColor(), style.isFgRGB()),
    !style.isBgDefault() && colourCode(40, style.getBgColor(), style.isBgRGB()),
  ]
    .filter(Boolean)
    .join(';');
}

const inStyle = (codes: string): string => (codes ? `${CSI}0;${codes}m` : PLAIN);
const moveTo = (x: number, y: number): string => `${CSI}${y + 1};${x + 1}H`;

/** A row's cells before `end`, starting and ending in the default style. Cells that were never written are spaces. */
function styledCells(line: xterm.IBufferLine, end: number, cell: xterm.IBufferCell): string {
  let [text, current] = ['', ''];
  for (let x = 0; x < end; x++) {
    line.getCell(x, cell);
    if (cell.getWidth() === 0 && cell.getChars() === '') continue;
    const codes = codesOf(cell);
    text += (codes === current ? '' : inStyle((current = codes))) + (cell.getChars() || ' ');
  }
  return current ? text + PLAIN : text;
}

/** The column after the last cell that erasing could not have left. */
function lengthOf(line: xterm.IBufferLine, cols: number, cell: xterm.IBufferCell): number {
  for (let x = Math.min(cols, line.length) - 1; x >= 0; x--)
    if (line.getCell(x, cell) && (cell.getChars() || cell.isInverse() || cell.isUnderline()))
      return Math.min(cols, x + Math.max(1, cell.getWidth()));
  return 0;
}

/** Erases the rest of a row in its own colours, as its program did. */
function backgroundFrom(start: number, line: xterm.IBufferLine, cols: number, cell: xterm.IBufferCell): string {
  let [text, current] = ['', ''];
  for (let x = start; x < cols && line.getCell(x, cell); x++) {
    const codes = codesOf(cell);
    if (codes !== current) text += `${CSI}${x + 1}G${inStyle((current = codes))}${CSI}K`;
  }
  return current ? text + PLAIN : text;
}

interface Row {
  line: xterm.IBufferLine;
  /** How many of its cells to give. */
  length: number;
  goesOn: boolean;
}

function rowsOf(buffer: xterm.IBuffer, cols: number, historyLines: number): Row[] {
  const cell = buffer.getNullCell();
  const rows: Row[] = [];
  for (let y = Math.max(0, buffer.baseY - historyLines); y < buffer.length; y++) {
    const [line, next] = [buffer.getLine(y), y + 1 < buffer.length ? buffer.getLine(y + 1) : undefined];
    if (!line) continue;
    const written = lengthOf(line, cols, cell);
    const goesOn = Boolean(next?.isWrapped) && next !== undefined && lengthOf(next, cols, cell) > 0;
    // A wide character that did not fit has left the last cell empty.
    const leftGap = written === cols - 1 && next?.getCell(0, cell)?.getWidth() === 2;
    rows.push({ line, goesOn, length: goesOn && !leftGap ? Math.min(cols, line.length) : written });
  }
  return rows;
}

/** The screen and up to `historyLines` above it, with wrapped lines joined. */
export function textOf({ buffer: { active }, cols }: xterm.Terminal, historyLines: number, styled: boolean): string {
  const cell = active.getNullCell();
  return rowsOf(active, cols, historyLines)
    .map(({ line, length, goesOn }) => {
      const text = styled ? styledCells(line, length, cell) : line.translateToString(false, 0, length);
      return goesOn ? text : `${text.replace(/ +$/, '')}\n`;
    })
    .join('')
    .trimEnd();
}

function drawBuffer(buffer: xterm.IBuffer, cols: number, historyLines: number): string {
  const cell = buffer.getNullCell();
  const rows = rowsOf(buffer, cols, historyLines).map(({ line, length, goesOn }, index, all) => {
    const text = styledCells(line, length, cell);
    if (goesOn) return text;
    // A row that a wrap scrolled in was filled with the background of the moment.
    const clear = all[index - 1]?.goesOn && length < cols ? `${CSI}K` : '';
    return text + clear + backgroundFrom(length, line, cols, cell) + (index < all.length - 1 ? '\r\n' : '');
  });
  return rows.join('');
}

function modesOf({ modes }: xterm.Terminal, { coreService, coreMouseService }: Internals): string {
  const on = [
    modes.applicationCursorKeysMode && 1,
    modes.originMode && 6,
    modes.reverseWraparoundMode && 45,
    modes.applicationKeypadMode && 66,
    modes.sendFocusMode && 1004,
    modes.bracketedPasteMode && 2004,
    MOUSE_MODES[modes.mouseTrackingMode],
    MOUSE_ENCODINGS[coreMouseService.activeEncoding],
  ];
  const off = [!modes.wraparoundMode && 7, coreService.isCursorHidden && 25];
  const { cursorStyle = '', cursorBlink = false } = coreService.decPrivateModes;
  const cursor = STEADY_CURSORS[cursorStyle];
  return [
    ...on.map((mode) => mode && `${CSI}?${mode}h`),
    ...off.map((mode) => mode && `${CSI}?${mode}l`),
    modes.insertMode && `${CSI}4h`,
    cursor && `${CSI}${cursor - Number(cursorBlink)} q`,
  ]
    .filter(Boolean)
    .join('');
}

/** Redraws it all on a freshly reset terminal of the same size. */
export function redraw(terminal: xterm.Terminal, withHistory: boolean): string {
  const {
    buffer: { normal, active },
    cols,
  } = terminal;
  const internals = internalsOf(terminal);
  const { scrollTop, scrollBottom, savedX, savedY } = internals.buffer;
  let text = drawBuffer(normal, cols, withHistory ? Infinity : 0);
  if (active.type === 'alternate')
    text += `${moveTo(normal.cursorX, normal.cursorY)}${CSI}?1049h${moveTo(0, 0)}${drawBuffer(active, cols, 0)}`;
  text += `${moveTo(savedX, Math.max(0, savedY - active.baseY))}\x1b7`;
  text += `${CSI}${scrollTop + 1};${scrollBottom + 1}r${modesOf(terminal, internals)}`;
  const y = active.cursorY - (terminal.modes.originMode ? scrollTop : 0);
  const line = active.getLine(active.baseY + active.cursorY);
  // Only writing into the last column leaves the cursor past it, about to wrap.
  text +=
    active.cursorX >= cols && line
      ? moveTo(0, y) + styledCells(line, cols, active.getNullCell())
      : moveTo(active.cursorX, y);
  // It is shown only when whole.
  return `${CSI}?2026h${text}${inStyle(codesOf(internals._inputHandler._curAttrData))}${CSI}?2026l`;
}
