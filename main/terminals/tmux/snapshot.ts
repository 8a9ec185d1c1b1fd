import type { WidthRules } from '../../../shared/features/terminals/cell-widths';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { unescapeCapture } from './control-parser';
import type { TmuxCommand } from './quote';

/** The private modes that tmux can report, by the format that tells whether each is on. */
const PRIVATE_MODES = {
  keypad_cursor_flag: 1,
  origin_flag: 6,
  wrap_flag: 7,
  cursor_flag: 25,
  keypad_flag: 66,
  mouse_standard_flag: 1000,
  mouse_button_flag: 1002,
  mouse_all_flag: 1003,
  mouse_sgr_flag: 1006,
};
const ON_AFTER_RESET = new Set([7, 25]);

const FIELDS = [
  'pane_width',
  'pane_height',
  'history_size',
  'cursor_x',
  'cursor_y',
  'alternate_on',
  'alternate_saved_x',
  'alternate_saved_y',
  'scroll_region_upper',
  'scroll_region_lower',
  'insert_flag',
  'cursor_shape',
  'cursor_blinking',
  'version',
  ...Object.keys(PRIVATE_MODES),
];

export interface PaneSnapshot {
  size: TerminalSize;
  widths: WidthRules;
  /** Redraws the pane on a freshly reset terminal of that size. */
  bytes: Uint8Array;
  historyLeftOut: boolean;
  isFullScreen: boolean;
}

/** Sent as one request, these stop the pane's output and read it. */
export function snapshotCommands(pane: string, withHistory: boolean): TmuxCommand[] {
  const capture = (...flags: string[]): TmuxCommand => ['capture-pane', '-p', '-t', pane, ...flags];
  return [
    ['refresh-client', '-A', `${pane}:pause`],
    ['display', '-p', '-t', pane, FIELDS.map((field) => `#{${field}}`).join(' ')],
    capture('-e', '-J', '-S', withHistory ? '-' : '-1', '-E', '-1'),
    capture('-e', '-J'),
    capture('-e', '-N'),
    capture('-e', '-J', '-a', '-q'),
    capture('-P', '-C'),
  ];
}

const CSI = '\x1b[';
const moveTo = (x: number, y: number): string => `${CSI}${y + 1};${x + 1}H`;
const PLAIN = `\x0f${CSI}m`;
// Colours carry over from line to line, and a row that scrolls in is filled with the background of the moment.
const CLEAR_REST = `\x1b7${CSI}m${CSI}K\x1b8`;
const draw = (lines: string[]): string => lines.map((line) => line + CLEAR_REST).join('\r\n') + PLAIN;

const drawOver = (rows: string[]): string => rows.map((row, y) => moveTo(0, y) + row).join('') + PLAIN;
const hasBackground = (row: string): boolean => /\x1b\[(4[0-8]|10\d)/.test(row);

/** Only tmux 3.6 and later report a shape. Each has a blinking form, numbered one lower. */
const STEADY_CURSORS: Record<string, number> = { block: 2, underline: 4, bar: 6 };

function widthRulesOf(version: string): WidthRules {
  const minor = /\b3\.([345])(?!\d)/.exec(version)?.[1];
  return minor === undefined ? 'tmux-3.6' : minor === '3' ? 'tmux-3.3' : 'tmux-3.4';
}

export function buildSnapshot(replies: string[][], withHistory: boolean): PaneSnapshot {
  const [, state = [], history = [], shown = [], rows = [], behindAlternate = [], unfinishedEscape = []] = replies;
  const values = state.join().split(' ');
  const word = (name: string): string => values[FIELDS.indexOf(name)] ?? '';
  const field = (name: string): number => Number(word(name));
  const hasHistory = field('history_size') > 0;

  // It is shown only when whole. Captures switch to the line-drawing set without saying which that is.
  let text = `${CSI}?2026h\x1b)0`;
  if (withHistory && hasHistory) text += `${draw(history)}\r\n`;
  if (field('alternate_on')) {
    text += draw(behindAlternate) + moveTo(field('alternate_saved_x'), field('alternate_saved_y'));
    text += `${CSI}?1049h${moveTo(0, 0)}`;
  }
  text += draw(shown);
  // Only a capture that does not join wrapped rows has the background beyond a row's text, and only from tmux 3.4.
  if (rows.some(hasBackground)) text += drawOver(rows);
  text += `${CSI}${field('scroll_region_upper') + 1};${field('scroll_region_lower') + 1}r`;
  for (const [format, mode] of Object.entries(PRIVATE_MODES)) {
    const on = field(format) === 1;
    // Only the differences: switching one mouse mode off would switch off the others.
    if (on !== ON_AFTER_RESET.has(mode)) text += `${CSI}?${mode}${on ? 'h' : 'l'}`;
  }
  if (field('insert_flag')) text += `${CSI}4h`;
  const cursor = STEADY_CURSORS[word('cursor_shape')];
  if (cursor) text += `${CSI}${cursor - field('cursor_blinking')} q`;
  text += moveTo(field('cursor_x'), field('cursor_y') - (field('origin_flag') ? field('scroll_region_upper') : 0));

  return {
    size: { cols: field('pane_width'), rows: field('pane_height') },
    widths: widthRulesOf(word('version')),
    bytes: Buffer.concat([Buffer.from(`${text}\x1b)B${CSI}?2026l`), unescapeCapture(unfinishedEscape.join(''))]),
    historyLeftOut: hasHistory && !withHistory,
    isFullScreen: field('alternate_on') === 1,
  };
}

export const repaintCommands = (pane: string): TmuxCommand[] => [
  ['capture-pane', '-p', '-t', pane, '-e', '-N'],
  ['capture-pane', '-p', '-t', pane, '-P', '-C'],
];

/** Draws the cells again and leaves all else as it is. Null while the output stands within an escape sequence. */
export function buildRepaint([rows = [], unfinishedEscape = []]: string[][]): Uint8Array | null {
  return unfinishedEscape.join('') ? null : Buffer.from(`\x1b7\x1b)0${PLAIN}${drawOver(rows)}\x1b)B\x1b8`);
}
