// Fills the template of the limits page with the numbers that the code enforces. A placeholder is one of:
//   {{session.new title}}, {{rule.add argv[]}}   the upper bound of a command's input field, or of its items
//   {{search limit default}}                     that field's default
//   {{main/a/b.ts MAX_BYTES in MB}}              a constant in a source file, optionally in a unit
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { COMMAND_NAMES, commands } from '../../shared/protocol/commands';

type Schema = z.core.JSONSchema.JSONSchema;

const UNITS: Record<string, number> = { KB: 1024, MB: 1024 ** 2, s: 1_000, minutes: 60_000, days: 86_400_000 };

/** Read from the text, since most constants are private to their file, and some files need a browser. */
function constant(file: string, name: string): number | undefined {
  const product = new RegExp(`\\bconst ${name} = ([\\d_ *]+);`).exec(readFileSync(file, 'utf8'))?.[1];
  return product?.split('*').reduce((total, factor) => total * Number(factor.replaceAll('_', '')), 1);
}

function partOf(schema: Schema | undefined, step: string): Schema | undefined {
  const part = step === '[]' ? schema?.items : schema?.properties?.[step];
  // A field that may be null lists its own schema first.
  return typeof part === 'object' && !Array.isArray(part) ? (part.anyOf?.[0] ?? part) : undefined;
}

function field(command: string, path: string): Schema | undefined {
  const name = COMMAND_NAMES.find((each) => each === command);
  const input: Schema | undefined = name && z.toJSONSchema(commands[name].input, { io: 'input' });
  return path.split(/\.|(?=\[\])/).reduce(partOf, input);
}

function valueOf([source = '', name = '', modifier]: string[]): unknown {
  if (source.includes('/')) return constant(source, name);
  const schema = field(source, name);
  return modifier === 'default' ? schema?.default : (schema?.maxLength ?? schema?.maxItems ?? schema?.maximum);
}

export function limitsPage(): string {
  const template = readFileSync('scripts/docs/limits.template.md', 'utf8');
  return template.replace(/\{\{(.+?)(?: in (\w+))?\}\}/g, (placeholder, words: string, unit: string | undefined) => {
    const [value, divisor] = [valueOf(words.split(' ')), unit ? UNITS[unit] : 1];
    if (typeof value !== 'number' || !divisor) throw new Error(`limits.template.md: ${placeholder} names no number.`);
    return (value / divisor).toLocaleString('en-US') + (unit ? ` ${unit}` : '');
  });
}
