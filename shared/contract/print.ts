import { revealInvisible } from '../lib/text';

/** What a command's words for people may ask of the CLI. */
export interface Printer {
  isMac: boolean;
  now: number;
  /** A session's ref and title, for those that the command's `namesSessions` gave. */
  sessionName(id: string): string;
  stripEscapes(text: string): string;
}

export function table(cells: string[][]): string {
  const rows = cells.map((row) => row.map(revealInvisible));
  const widths = rows[0]?.map((_cell, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}

/** Labelled values, leaving out the empty ones. */
export function fields(values: Record<string, string | number | null | undefined>): string {
  return table(Object.entries(values).flatMap(([label, value]) => (value == null ? [] : [[label, String(value)]])));
}

export function list<Item>(
  heads: string[],
  toRow: (item: Item) => string[],
  whenEmpty: string,
): (items: Item[]) => string {
  return (items) => (items.length === 0 ? whenEmpty : table([heads, ...items.map(toRow)]));
}

export const bulleted = (heading: string, items: string[]): string | false =>
  items.length > 0 && [heading, ...items.map((item) => `  - ${item}`)].join('\n');

/** Local time, as `2026-03-01 14:05:09`. `toLocaleString` would first take 15 ms to load its data. */
export function when(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toJSON()?.slice(0, 19).replace('T', ' ') ?? 'Invalid Date';
}
