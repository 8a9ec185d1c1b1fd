import { stripVTControlCharacters } from 'node:util';

// A box with more text than fits says so in its rules, and its prompt sign is out of sight.
const SCROLLED = /^─+ [↑↓] \d+ more ─/;
const RULE = new RegExp(`^─{10,}|${SCROLLED.source}`);
const DASHED_RULE = /^╌{10,}/;
const OPTION = /^(❯ )?(\d)\. (.*)$/;

const FOOTER_MODES: [text: string, mode: string][] = [
  ['manual mode on', 'manual'],
  ['accept edits on', 'acceptEdits'],
  ['plan mode on', 'plan'],
  ['auto mode on', 'auto'],
  ["don't ask on", 'dontAsk'],
  ['bypass permissions on', 'bypassPermissions'],
];

const opensBox = (lines: string[], rule: number): boolean =>
  SCROLLED.test(lines[rule] ?? '') || (rule >= 0 && /^[❯!](\u00a0|$)/.test(lines[rule + 1] ?? ''));

/** The lines between the last two rules if they are the input box, and the trimmed lines below the last rule. */
function bottomOf(screen: string): { box: string[] | null; below: string[] } {
  const lines = screen.split('\n');
  const plain = lines.map(stripVTControlCharacters);
  const last = plain.findLastIndex((line) => RULE.test(line));
  const previous = plain.slice(0, Math.max(last, 0)).findLastIndex((line) => RULE.test(line));
  const below = last < 0 ? [] : plain.slice(last + 1).map((line) => line.trim());
  return { box: opensBox(plain, previous) ? lines.slice(previous + 1, last) : null, below: below.filter(Boolean) };
}

/** The permission mode that the footer shows. Shift+Tab changes it with no hook and no record. */
export function modeOnScreen(screen: string): string | undefined {
  const { box, below } = bottomOf(screen);
  if (!box) return undefined;
  return FOOTER_MODES.find(([text]) => below.some((line) => line.replace(/^[⏸⏵ ]+/, '').startsWith(text)))?.[1];
}

/** The heading of a start-up menu, such as "Trust this folder?". */
export function menuOnScreen(screen: string): string | undefined {
  const { box, below } = bottomOf(screen);
  return !box && below.some((line) => line.startsWith('❯ ')) ? below[0] : undefined;
}

/** The input box as it shows, with its styles; null when there is none. */
export function inputBox(screen: string): string | null {
  return bottomOf(screen).box?.join('\n') ?? null;
}

/** Whether the input box has scrolled, and so hides its first lines. */
export const cutsItsTop = (screen: string): boolean => screen.split('\n').some((line) => SCROLLED.test(line));

/** What shows of an input box whose lower rule is below the end of a small screen; null when there is none. */
export function cutInputBox(screen: string): string | null {
  const lines = screen.split('\n');
  const plain = lines.map(stripVTControlCharacters);
  const rule = plain.findLastIndex((line) => RULE.test(line));
  return opensBox(plain, rule) ? lines.slice(rule + 1).join('\n') : null;
}

/** The lines under the input box; none when that does not show. */
export function footer(screen: string): string[] {
  const { box, below } = bottomOf(screen);
  return box ? below : [];
}

export interface PermissionDialog {
  heading: string;
  /** What it shows between its dashed rules. */
  subject: string;
  /** The lines under its heading: for an edit, the file's path. */
  caption: string;
  /** The digit of each option, by its label. */
  keys: Map<string, string>;
}

/** A permission dialog that has the keyboard. One over a draft does not: keys would go into the draft. */
export function permissionDialog(screen: string): PermissionDialog | null {
  const { box, below } = bottomOf(screen);
  const [opening, closing] = [
    below.findIndex((line) => DASHED_RULE.test(line)),
    below.findLastIndex((line) => DASHED_RULE.test(line)),
  ];
  const rest = below.slice(closing + 1);
  const options = rest.map((line) => OPTION.exec(line)).filter((option) => option !== null);
  if (box || opening === closing || !options.some(([, selected]) => selected)) return null;
  return {
    heading: below[0] ?? '',
    subject: below
      .slice(opening + 1, closing)
      .map((line) => line.replace(/^│ ?/, ''))
      .join('\n'),
    caption: below.slice(1, opening).join(''),
    keys: new Map(options.map(([, , digit = '', label = '']) => [label, digit])),
  };
}
