import { eastAsianWidth } from 'get-east-asian-width';

/** Whose idea of a character's width a screen follows. Versions of tmux differ on emoji. */
export const WIDTH_RULES = ['tmux-3.3', 'tmux-3.4', 'tmux-3.6', 'unicode'] as const;
export type WidthRules = (typeof WIDTH_RULES)[number];

type Width = 0 | 1 | 2;

/** The part of xterm.js, with a window or without, that lays out characters. */
interface Layout {
  register(provider: {
    version: string;
    wcwidth(codePoint: number): Width;
    charProperties(codePoint: number, preceding: number): number;
  }): void;
}

const JOINER = 0x200d;
const AS_EMOJI = 0xfe0f;
const WAVING_HAND = 0x1f44b;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\u1160-\u11ff\ud7b0-\ud7ff]|(?![\u00ad\u0600-\u0605\u06dd])\p{Cf}/u;
// Unicode 16 made these wide, and the C libraries that tmux asks have not followed.
const STILL_NARROW = /[\u2630-\u2637\u268a-\u268f\u{1d300}-\u{1d376}]/u;
const FLAG_LETTER = /\p{Regional_Indicator}/u;
const SKIN_TONE = /\p{Emoji_Modifier}/u;
const TAKES_SKIN_TONE = /\p{Emoji_Modifier_Base}/u;

/** What the cell being filled would take in next. */
const OPEN = { nothing: 0, anything: 1, flagLetter: 2, skinTone: 3 };

function widthOf(codePoint: number, rules: WidthRules): Width {
  if (codePoint < 0xa0) return codePoint < 0x20 || codePoint >= 0x7f ? 0 : 1;
  const character = String.fromCodePoint(codePoint);
  if (ZERO_WIDTH.test(character)) return 0;
  if (STILL_NARROW.test(character)) return 1;
  if (rules === 'tmux-3.4' && FLAG_LETTER.test(character)) return 2;
  if (rules.startsWith('tmux') && rules !== 'tmux-3.3' && TAKES_SKIN_TONE.test(character)) return 2;
  return eastAsianWidth(codePoint);
}

/** xterm.js packs a cell's state, its width, and whether the character joined it, into one number. */
const pack = (open: number, width: number, joined: boolean): number => (open << 3) | (width << 1) | Number(joined);
const widthIn = (packed: number): number => (packed >> 1) & 3;

function place(codePoint: number, preceding: number, rules: WidthRules): number {
  const width = widthOf(codePoint, rules);
  if (codePoint < 0x80) return pack(OPEN.nothing, width, false);
  const [open, before] = [preceding >> 3, widthIn(preceding)];
  const knowsEmoji = rules !== 'tmux-3.3';
  if (before > 0 && width === 0) {
    const widened = knowsEmoji && codePoint === AS_EMOJI;
    return pack(codePoint === JOINER ? OPEN.anything : OPEN.nothing, widened ? 2 : before, true);
  }
  const character = String.fromCodePoint(codePoint);
  const takesTone = TAKES_SKIN_TONE.test(character) && (rules !== 'tmux-3.6' || codePoint >= WAVING_HAND);
  const next = knowsEmoji && takesTone ? OPEN.skinTone : OPEN.nothing;
  if (open === OPEN.anything) return pack(next, before, true);
  if (open === OPEN.skinTone && SKIN_TONE.test(character)) return pack(OPEN.nothing, 2, true);
  if (!FLAG_LETTER.test(character)) return pack(next, width, false);
  return open === OPEN.flagLetter ? pack(OPEN.nothing, 2, true) : pack(OPEN.flagLetter, width, false);
}

/** Makes each of `WIDTH_RULES` a version that the terminal can be set to. */
export function registerWidthRules(layout: Layout): void {
  for (const rules of WIDTH_RULES) {
    layout.register({
      version: rules,
      wcwidth: (codePoint) => widthOf(codePoint, rules),
      charProperties: (codePoint, preceding) => place(codePoint, preceding, rules),
    });
  }
}

/** How many cells plain text takes. */
export function cellsOf(text: string): number {
  let [cells, preceding] = [0, 0];
  for (const character of text) {
    const placed = place(character.codePointAt(0) ?? 0, preceding, 'unicode');
    cells += widthIn(placed) - (placed & 1 ? widthIn(preceding) : 0);
    preceding = placed;
  }
  return cells;
}
