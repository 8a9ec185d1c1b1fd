// The limits on what is drawn at once. Whatever an agent writes, one box costs the window a bounded amount of work.
export const PART_LENGTH = 20_000;
const PART_LINES = 1_000;
export const PART_ITEMS = 25;

const MAX_MARKDOWN_LENGTH = 50_000;
const MAX_MARKS = 4_000;
// The parser may scan the rest of a paragraph from each mark in it. This many steps take it about 50 ms.
const MAX_STEPS = 5_000_000;
const MARKS = /[*_~`[\]<>|]|[-+.)] /g;
/** Nesting that would overflow the stack, a table of over 40 columns, and a word of over 1,000 characters. */
const COSTLY_SHAPE = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){100}|^(?:[^|\n]*\|){42}|(?<!\S)\S{1001}/m;

/** Whether Markdown can be parsed and drawn without holding up the window. */
export function isCheapMarkdown(text: string): boolean {
  if (text.length > MAX_MARKDOWN_LENGTH || text.split('\n').length > PART_LINES || COSTLY_SHAPE.test(text))
    return false;
  let [marks, steps] = [0, 0];
  // Each item of a list is a paragraph too.
  for (const paragraph of text.split(/\n(?=[ \t]*(?:\n|[-+*] \S))/)) {
    const count = paragraph.match(MARKS)?.length ?? 0;
    marks += count;
    steps += count * paragraph.length;
  }
  return marks <= MAX_MARKS && steps <= MAX_STEPS;
}

/** The start of a text, without splitting a surrogate pair. */
export function startOf(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}

/** Cuts a text into parts that join up to it again, each within the limits, and after a line where it can. */
export function textParts(text: string, maxLength = PART_LENGTH, maxLines = PART_LINES): string[] {
  const parts: string[] = [];
  let rest = text;
  do {
    const start = startOf(rest, maxLength);
    const lines = start.split('\n', maxLines + 1);
    const isWhole = start.length === rest.length && lines.length <= maxLines;
    const part = isWhole || lines.length === 1 ? start : `${lines.slice(0, -1).join('\n')}\n`;
    parts.push(part);
    rest = rest.slice(part.length);
  } while (rest);
  return parts;
}

/** Groups a diff's lines into parts within the limits. The pieces of a line that is too long each keep its sign. */
export function diffParts(diff: string[], maxLength = PART_LENGTH, maxLines = PART_LINES): string[][] {
  let part: string[] = [];
  let length = 0;
  const parts = [part];
  for (const line of diff) {
    const pieces =
      line.length > maxLength ? textParts(line.slice(1), maxLength - 1).map((piece) => line[0] + piece) : [line];
    for (const piece of pieces) {
      if (part.length === maxLines || length + piece.length > maxLength) {
        parts.push((part = []));
        length = 0;
      }
      part.push(piece);
      length += piece.length;
    }
  }
  return parts;
}
