// What the CLI knows of the declarations. Making their schemas takes longer than Node takes to start, so
// scripts/cli-bundle.mjs replaces this module: `CATALOG` with its value, and the functions with ones that load a file.
import * as z from 'zod';
import type { CliForm } from '../../../shared/contract/command';
import { fieldsOf } from '../../../shared/contract/fields';
import { COMMAND_GROUPS, COMMAND_NAMES, commands, type CommandName } from '../../../shared/protocol/commands';

/** An input field, as its JSON Schema describes it. */
const Field = z.object({
  type: z.unknown().optional(),
  description: z.string().default(''),
  enum: z.array(z.string()).optional(),
  default: z.unknown().optional(),
  /** For a list, the flag that gives one item. */
  flag: z.string().optional(),
  cli: z.enum(['path', 'idOrPath', 'text', 'keys', 'switch', 'json', 'here', 'environment', 'terminal']).optional(),
  /** Several arguments make one text. */
  words: z.boolean().optional(),
});
export type Field = z.infer<typeof Field>;
const Fields = z.object({ properties: z.record(z.string(), Field), required: z.array(z.string()).default([]) });

/** What a command's flags and help come from, and all else that is needed before its result is put into words. */
export interface Usage extends z.infer<typeof Fields> {
  summary: string;
  args: string[];
  /** The fields that name records. */
  ids: string[];
  takesKey: boolean;
  takesYes: boolean;
  takesWait: boolean;
  inParts: boolean;
}

export type Form = CliForm<Record<string, unknown>, unknown>;

/** The commands that have a CLI form, and the help for their first words. */
export const CATALOG = { names: COMMAND_NAMES.filter((name) => commands[name].cli), groups: COMMAND_GROUPS };

export const formOf = (name: CommandName): Form => commands[name].cli as Form;

export function usageOf(name: CommandName): Usage {
  const { summary, input, writes } = commands[name];
  const form = formOf(name);
  return {
    summary,
    ...Fields.parse(z.toJSONSchema(input, { io: 'input' })),
    args: form.args ?? [],
    ids: fieldsOf(input).flatMap(([field, { names }]) => (names ? field : [])),
    takesKey: Boolean(writes),
    takesYes: 'cancelsQueued' in form,
    takesWait: Boolean(form.startsTurn),
    inParts: Boolean(form.inParts),
  };
}
