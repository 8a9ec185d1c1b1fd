import { diffWordsWithSpace } from 'diff';
import { parseHunk } from '../../../shared/lib/hunks';

const MAX_COMPARED_LENGTH = 400;
/** Lines that share less than this are different lines, and marking nearly every word would not help. */
const LEAST_SHARED = 0.35;
const CONTEXT_LINES = 3;

export interface DiffLine {
  kind: 'added' | 'removed' | 'same';
  text: string;
  /** Counted in the base for a removed line, and in the new file otherwise. */
  line: number;
  baseLine: number;
  /** The line that it replaces, or that replaces it. */
  partner?: string;
  endsWithoutBreak?: boolean;
}

/** The start of a hunk, or the end of the last. */
export interface DiffGap {
  kind: 'gap';
  /** From 0. The gap after the last hunk has the next number. */
  index: number;
  isEnd: boolean;
  heading: string;
  /** The unchanged lines that it hides; null when that is not known yet. */
  hidden: number | null;
}

export type DiffRow = DiffLine | DiffGap;

/** The unchanged lines that were asked for, by gap, and the new file's lines to take them from. */
export interface Context {
  counts: Record<number, number>;
  lines: string[];
}

const withoutBreak = (text: string): string => text.replace(/\r?\n?$/, '');

function pairUp(rows: DiffRow[]): void {
  let removed: DiffLine[] = [];
  for (const [index, row] of rows.entries()) {
    if (row.kind === 'removed') removed = rows[index - 1]?.kind === 'removed' ? removed : [];
    if (row.kind === 'removed') removed.push(row);
    else if (row.kind !== 'added') removed = [];
    else {
      const partner = removed.shift();
      if (partner) [partner.partner, row.partner] = [row.text, partner.text];
    }
  }
}

export function rowsOf(diff: string[], context?: Context): DiffRow[] {
  const rows: DiffRow[] = [];
  let [baseLine, line, index] = [1, 1, 0];
  function addContext(from: number, count: number, offset: number): void {
    for (const [place, text] of (context?.lines.slice(from - 1, from - 1 + count) ?? []).entries())
      rows.push({ kind: 'same', text: withoutBreak(text), line: from + place, baseLine: from + place + offset });
  }
  for (const raw of diff) {
    const hunk = parseHunk(raw);
    const last = rows.at(-1);
    if (hunk) {
      const between = Math.max(hunk.after.start + 1 - line, 0);
      const shown = Math.min(context?.counts[index] ?? 0, between);
      [baseLine, line] = [hunk.before.start + 1, hunk.after.start + 1];
      const heading = raw.replace(/^@@.*?@@/, '').trim();
      rows.push({ kind: 'gap', index: index++, isEnd: false, heading, hidden: between - shown });
      addContext(line - shown, shown, baseLine - line);
    } else if (raw.startsWith('\\')) {
      if (last && last.kind !== 'gap') last.endsWithoutBreak = true;
    } else {
      const kind = raw.startsWith('+') ? 'added' : raw.startsWith('-') ? 'removed' : 'same';
      rows.push({ kind, text: withoutBreak(raw.slice(1)), line: kind === 'removed' ? baseLine : line, baseLine });
      if (kind !== 'added') baseLine++;
      if (kind !== 'removed') line++;
    }
  }
  // With less context than git gives, the file ends here.
  const mayGoOn = rows.length > 0 && rows.slice(-CONTEXT_LINES).every(({ kind }) => kind === 'same');
  if (mayGoOn) {
    const rest = context ? context.lines.length + 1 - line : null;
    const shown = Math.min(context?.counts[index] ?? 0, rest ?? 0);
    addContext(line, shown, baseLine - line);
    if (rest !== shown) rows.push({ kind: 'gap', index, isEnd: true, heading: '', hidden: rest && rest - shown });
  }
  pairUp(rows);
  return rows;
}

/** Each row of a split diff: a gap, or the old line and the new. */
export type SplitRow = DiffGap | { kind: 'pair'; left?: DiffLine; right?: DiffLine };

export function sideBySide(rows: DiffRow[]): SplitRow[] {
  const split: SplitRow[] = [];
  let unmatched: { right?: DiffLine }[] = [];
  for (const row of rows) {
    const waiting = row.kind === 'added' ? unmatched.shift() : undefined;
    if (row.kind === 'gap' || row.kind === 'same') unmatched = [];
    if (row.kind === 'gap') split.push(row);
    else if (waiting) waiting.right = row;
    else {
      const pair = {
        kind: 'pair' as const,
        left: row.kind === 'added' ? undefined : row,
        right: row.kind === 'removed' ? undefined : row,
      };
      split.push(pair);
      if (row.kind === 'removed') unmatched.push(pair);
    }
  }
  return split;
}

/** A line in pieces, each marked if its partner lacks it. Null when the two are not alike. */
export function changedWords({ kind, text, partner }: DiffLine): { text: string; isChanged: boolean }[] | null {
  if (partner === undefined || Math.max(text.length, partner.length) > MAX_COMPARED_LENGTH) return null;
  const parts = kind === 'added' ? diffWordsWithSpace(partner, text) : diffWordsWithSpace(text, partner);
  const shared = parts.reduce(
    (sum, { added, removed, value }) => sum + (added || removed ? 0 : value.trim().length),
    0,
  );
  if (shared < LEAST_SHARED * Math.min(text.trim().length, partner.trim().length)) return null;
  return parts
    .filter((part) => !(kind === 'added' ? part.removed : part.added))
    .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed }));
}
