// The types of `wheelhouse/client`, from the commands' declarations. They import nothing, so a user needs no zod.
import { evaluate } from './evaluate.mjs';

/** @typedef {import('zod').core.JSONSchema.JSONSchema} Schema */

const SCHEMAS = `
  import { toJSONSchema } from 'zod';
  import { mayCall } from './shared/contract/command';
  import { Permission } from './shared/contract/permissions';
  import { commands } from './shared/protocol/commands';
  const of = (schema, io) => toJSONSchema(schema, { io, unrepresentable: 'any' });
  export default Object.entries(commands)
    .filter(([, command]) => mayCall(command, { kind: 'integration' }, Permission.options))
    .map(([name, { summary, input, output }]) => [name, summary, of(input, 'input'), of(output, 'output')]);`;

const comment = (/** @type {string | undefined} */ text) => (text ? `/** ${text.replaceAll('*/', '* /')} */\n` : '');

/** @returns {string} */
function typeOf(/** @type {Schema | boolean | undefined} */ schema) {
  if (typeof schema !== 'object') return 'unknown';
  const { type, items, properties, required = [], additionalProperties } = schema;
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const choices = Array.isArray(type)
    ? type.map((each) => ({ ...schema, type: each }))
    : (schema.anyOf ?? schema.oneOf);
  if (choices) return choices.map(typeOf).join(' | ');
  if (type === 'array') return `Array<${typeOf(Array.isArray(items) ? undefined : items)}>`;
  if (type !== 'object') return type === 'integer' ? 'number' : String(type ?? 'unknown');
  if (!properties) return `Record<string, ${typeOf(additionalProperties)}>`;
  const fields = Object.entries(properties).flatMap(([name, field]) =>
    typeof field !== 'object' || field.operatorOnly
      ? []
      : `${comment(field.description)}${JSON.stringify(name)}${required.includes(name) ? '' : '?'}: ${typeOf(field)};\n`,
  );
  return `{\n${fields.join('')}}`;
}

export async function clientTypes() {
  const members = /** @type {[string, string, Schema, Schema][]} */ (await evaluate(SCHEMAS)).map(
    ([name, summary, input, output]) =>
      `${comment(summary)}'${name}': { input: ${typeOf(input)}; output: ${typeOf(output)} };`,
  );
  return `export interface Commands {
${members.join('\n')}
}
export type LoggedEvent = Commands['events.list']['output']['events'][number];
export class CockpitError extends Error {
  readonly code: string;
  readonly details?: unknown;
}
export interface Wheelhouse {
  /** Repeating a write with the same \`key\` does nothing twice. */
  call<Name extends keyof Commands>(name: Name, input: Commands[Name]['input'], key?: string): Promise<Commands[Name]['output']>;
  /** Hears what \`events.stream\` sends. It gives a function that stops listening. */
  onEvent(listener: (event: LoggedEvent) => void): () => void;
  /** Resolves to the reason, once the connection has ended. */
  readonly closed: Promise<CockpitError>;
  close(): void;
}
/** The defaults are WHEELHOUSE_TOKEN, and WHEELHOUSE_HOME or else the usual data folder. */
export function connect(options?: { token?: string; home?: string }): Promise<Wheelhouse>;
`;
}
