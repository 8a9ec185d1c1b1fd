/** Lines of a file, counted from 0. An empty range lies before the line `start`. */
export interface LineRange {
  start: number;
  count: number;
}

export interface Hunk {
  before: LineRange;
  after: LineRange;
}

// A header counts from 1, and names the line before an empty range.
const toRange = (line = '', count = '1'): LineRange => ({
  start: Number(line) - (count === '0' ? 0 : 1),
  count: Number(count),
});

/** Null for any line of a diff but a hunk's header. */
export function parseHunk(line: string): Hunk | null {
  const match = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
  return match && { before: toRange(match[1], match[2]), after: toRange(match[3], match[4]) };
}

export const hunksIn = (diff: string[]): Hunk[] => diff.flatMap((line) => parseHunk(line) ?? []);

/** Each with its line break. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The old text, with only these of the hunks that lead to the new one. */
export function applyHunks(before: string, after: string, hunks: Hunk[]): string {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  let [text, next] = ['', 0];
  for (const { before: from, after: to } of hunks) {
    text += oldLines.slice(next, from.start).join('') + newLines.slice(to.start, to.start + to.count).join('');
    next = from.start + from.count;
  }
  return text + oldLines.slice(next).join('');
}

/** Where an old line is after hunks that have no context, and whether one of them replaced it. */
export function followLine(index: number, hunks: Hunk[]): { index: number; isChanged: boolean } {
  const last = hunks.findLast(({ before }) => before.start <= index);
  if (!last) return { index, isChanged: false };
  const { before, after } = last;
  const beyond = index - (before.start + before.count);
  if (beyond >= 0) return { index: after.start + after.count + beyond, isChanged: false };
  return { index: after.start + Math.min(index - before.start, Math.max(after.count - 1, 0)), isChanged: true };
}
