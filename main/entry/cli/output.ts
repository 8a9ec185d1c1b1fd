import type { Command as Program } from 'commander';
import type { CommandName, OutputOf } from '../../../shared/features';
import { revealInvisible } from '../../../shared/lib/text';

export type Presenters = { [Name in CommandName]?: (output: OutputOf<Name>) => string };

export function wantsJson(program: Program): boolean {
  return program.opts().json === true;
}

export function hostGiven(program: Program): string | undefined {
  return program.opts<{ host?: string }>().host;
}

/** Prints a result as JSON or for people. Agents' text never reaches the reader's terminal as escape sequences. */
export function print(
  program: Program,
  value: unknown,
  forPeople: () => string,
  paint = (text: string): string => text,
): void {
  const text = wantsJson(program) ? JSON.stringify(value) : paint(revealInvisible(forPeople()));
  if (text) console.log(text);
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
