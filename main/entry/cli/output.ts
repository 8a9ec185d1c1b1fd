import { once } from 'node:events';
import type { Command as Program } from 'commander';
import type { ExportPart } from '../../../shared/contract/fields';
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

/** Prints an export no faster than it is read. As JSON it is still one object, with the file's `name` and `text`. */
export async function printParts(program: Program, parts: AsyncIterable<ExportPart>): Promise<void> {
  const asJson = wantsJson(program);
  let isFirst = true;
  for await (const { name, text, next } of parts) {
    const opening = isFirst ? `{"name":${JSON.stringify(name)},"text":"` : '';
    const closing = next === undefined ? '"}\n' : '';
    isFirst = false;
    if (!process.stdout.write(asJson ? opening + JSON.stringify(text).slice(1, -1) + closing : text))
      await once(process.stdout, 'drain');
  }
}

/** One line on a terminal, which each step writes over and the last one clears. */
export function printProgress({ done, total }: { done: number; total: number }): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${done < total ? `wheelhouse: ${done} of ${total}…` : ''}`);
}
