import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { mayCall, type Command } from '../../../shared/contract/command';
import { fieldsOf } from '../../../shared/contract/fields';
import { COMMAND_NAMES, commands, type CommandName, type InputOf } from '../../../shared/protocol/commands';
import { toFailure } from '../../../shared/protocol/errors';
import { withCockpit } from '../../foundation/api/connect';
import type { DataFolder } from '../../foundation/files/data-folder';

const RETRY_MS = 500;

/** The commands that an agent may call, but for those that only its hooks do. */
export const TOOLS = COMMAND_NAMES.map((name) => ({
  ...commands[name],
  command: name,
  name: name.replace(/\W/g, '_'),
})).filter((tool) => tool.cli && mayCall(tool, { kind: 'agent' }));

const Key = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .describe('Your own id for this request. The same key finds the same record, and starts nothing twice');

/** Its input as a tool's. A job gets its session's variables, and an action has an id of its own. */
export function toolInputOf({ input, resumable }: Command): z.ZodObject {
  const filledByCli = fieldsOf(input).flatMap(([name, { cli }]) => (cli === 'environment' ? name : []));
  const shape = Object.fromEntries(
    Object.entries(input.shape as z.ZodRawShape).filter(([name]) => !filledByCli.includes(name)),
  );
  return z.strictObject(resumable && !resumable.key ? { ...shape, key: Key } : shape);
}

/** Waits for as long as the app is closed, so that no report is lost. Its key keeps a repeat from acting twice. */
export async function callPatiently(
  folder: DataFolder,
  name: CommandName,
  { key: given, ...input }: Record<string, unknown>,
  signal: AbortSignal,
): Promise<unknown> {
  const key = Key.parse(given) ?? randomUUID();
  for (;;) {
    try {
      return await withCockpit(folder, (client) => {
        // Leaving withdraws a request that waits in the inbox.
        signal.onabort = () => client.close();
        return client.call(name, input as InputOf<CommandName>, key);
      });
    } catch (error) {
      if (!['NOT_RUNNING', 'DISCONNECTED'].includes(toFailure(error).code)) throw error;
      await delay(RETRY_MS, undefined, { signal });
    }
  }
}
