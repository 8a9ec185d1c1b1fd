const RULE = /^─{10,}/;

const FOOTER_MODES: [text: string, mode: string][] = [
  ['manual mode on', 'manual'],
  ['accept edits on', 'acceptEdits'],
  ['plan mode on', 'plan'],
  ['auto mode on', 'auto'],
  ["don't ask on", 'dontAsk'],
  ['bypass permissions on', 'bypassPermissions'],
];

/** The non-empty lines below the last rule: the footer of the input box, or the body of a dialog. */
function belowLastRule(screen: string): { lines: string[]; isFooter: boolean } {
  const all = screen.split('\n');
  const last = all.findLastIndex((line) => RULE.test(line));
  const previous = all.slice(0, Math.max(last, 0)).findLastIndex((line) => RULE.test(line));
  const lines = last < 0 ? [] : all.slice(last + 1).map((line) => line.trim());
  return { lines: lines.filter(Boolean), isFooter: previous >= 0 && /^[❯!](\u00a0|$)/.test(all[previous + 1] ?? '') };
}

/** The permission mode that the footer shows. Shift+Tab changes it with no hook and no record. */
export function modeOnScreen(screen: string): string | undefined {
  const { lines, isFooter } = belowLastRule(screen);
  if (!isFooter) return undefined;
  return FOOTER_MODES.find(([text]) => lines.some((line) => line.replace(/^[⏸⏵ ]+/, '').startsWith(text)))?.[1];
}

/** The heading of a start-up menu, such as "Trust this folder?". */
export function menuOnScreen(screen: string): string | undefined {
  const { lines, isFooter } = belowLastRule(screen);
  return !isFooter && lines.some((line) => line.startsWith('❯ ')) ? lines[0] : undefined;
}
