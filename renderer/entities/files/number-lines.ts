export interface NumberedLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
  /** Counted in the base for a removed line, and in the new file otherwise. */
  line: number;
}

export function numberLines(diff: string[]): NumberedLine[] {
  let [before, after] = [0, 0];
  return diff.map((raw) => {
    const [, from, to, context = ''] = /^@@ -(\d+)\S* \+(\d+)\S* @@(.*)/s.exec(raw) ?? [];
    const text = raw.slice(1).replace(/\r$/, '');
    if (from) [before, after] = [Number(from), Number(to)];
    if (from || raw.startsWith('\\')) return { kind: 'gap', text: (from ? context : text).trim(), line: 0 };
    if (raw.startsWith('-')) return { kind: 'removed', text, line: before++ };
    if (!raw.startsWith('+')) before++;
    return { kind: raw.startsWith('+') ? 'added' : 'same', text, line: after++ };
  });
}
