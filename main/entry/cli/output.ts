import type { Command as Program } from 'commander';
import { revealInvisible } from '../../../shared/lib/text';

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
