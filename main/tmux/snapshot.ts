import type { TerminalSize } from '../../shared/commands/terminals';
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
  ...Object.keys(PRIVATE_MODES),
];

export interface PaneSnapshot {
  size: TerminalSize;
  /** Redraws the pane on a freshly reset terminal of that size. */
  bytes: Uint8Array;
  historyLeftOut: boolean;
}

/** Sent as one request, these stop the pane's output, read it, and start the output again exactly there. */
export function snapshotCommands(pane: string, withHistory: boolean): TmuxCommand[] {
  const capture = (...flags: string[]): TmuxCommand => ['capture-pane', '-p', '-t', pane, ...flags];
  return [
    ['refresh-client', '-A', `${pane}:pause`],
    ['display', '-p', '-t', pane, FIELDS.map((field) => `#{${field}}`).join(' ')],
    capture('-e', '-J', '-S', withHistory ? '-' : '-1', '-E', '-1'),
    capture('-e', '-J'),
    capture('-e', '-J', '-a', '-q'),
    capture('-P', '-C'),
    ['refresh-client', '-A', `${pane}:continue`],
  ];
}

const CSI = '\x1b[';
const moveTo = (x: number, y: number): string => `${CSI}${y + 1};${x + 1}H`;
const draw = (lines: string[]): string => `${lines.join('\r\n')}${CSI}m`;

export function buildSnapshot(replies: string[][], withHistory: boolean): PaneSnapshot {
  const [, state = [], history = [], shown = [], behindAlternate = [], unfinishedEscape = []] = replies;
  const values = state.join().split(' ');
  const field = (name: string): number => Number(values[FIELDS.indexOf(name)]);
  const hasHistory = field('history_size') > 0;

  let text = withHistory && hasHistory ? `${draw(history)}\r\n` : '';
  if (field('alternate_on')) {
    text += draw(behindAlternate) + moveTo(field('alternate_saved_x'), field('alternate_saved_y'));
    text += `${CSI}?1049h${moveTo(0, 0)}`;
  }
  text += `${draw(shown)}${CSI}${field('scroll_region_upper') + 1};${field('scroll_region_lower') + 1}r`;
  for (const [format, mode] of Object.entries(PRIVATE_MODES)) {
    const on = field(format) === 1;
    // Only the differences: switching one mouse mode off would switch off the others.
    if (on !== ON_AFTER_RESET.has(mode)) text += `${CSI}?${mode}${on ? 'h' : 'l'}`;
  }
  if (field('insert_flag')) text += `${CSI}4h`;
  text += moveTo(field('cursor_x'), field('cursor_y') - (field('origin_flag') ? field('scroll_region_upper') : 0));

  return {
    size: { cols: field('pane_width'), rows: field('pane_height') },
    bytes: Buffer.concat([Buffer.from(text), unescapeCapture(unfinishedEscape.join(''))]),
    historyLeftOut: hasHistory && !withHistory,
  };
}
