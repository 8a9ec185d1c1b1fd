import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { mayCall, type Command } from '../../../shared/contract/command';
import { fieldsOf } from '../../../shared/contract/fields';
import { Permission } from '../../../shared/contract/permissions';
import { COMMAND_NAMES, commands, type CommandName, type InputOf } from '../../../shared/protocol/commands';
import { toFailure } from '../../../shared/protocol/errors';
import { withCockpit } from '../../foundation/api/connect';
import type { DataFolder } from '../../foundation/files/data-folder';

const RETRY_MS = 500;
const ASK_WHO_MS = 3_000;

export interface Tool extends Pick<Command, 'summary' | 'writes'> {
  name: string;
  command: CommandName;
  inputSchema: z.ZodObject;
  /** It is offered as an agent's, and not as an integration's. */
  isAgents: boolean;
}

const Key = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .describe('Your own id for this request. The same key finds the same record, and starts nothing twice');

/** Its input as a tool's. A job gets its session's variables, and an action has an id of its own. */
function toolInputOf({ input, resumable, writes }: Command, isAgents: boolean): z.ZodObject {
  const leftOut = fieldsOf(input).flatMap(([name, { cli, operatorOnly }]) =>
    cli === 'environment' || operatorOnly ? name : [],
  );
  const shape = Object.fromEntries(
    Object.entries(input.shape as z.ZodRawShape).filter(([name]) => !leftOut.includes(name)),
  );
  const takesKey = resumable ? !resumable.key : writes && !isAgents;
  return z.strictObject(takesKey ? { ...shape, key: Key } : shape);
}

/**
 * The commands that the token's holder may call, but for those that only hooks do. If the cockpit is closed or refuses
 * the token, those of agents and integrations are both offered, and each call says what is wrong.
 */
export async function toolsFor(folder: DataFolder, mayBeIntegration: boolean): Promise<Tool[]> {
  const who = mayBeIntegration
    ? await withCockpit(folder, (client) => {
        const timer = setTimeout(() => client.close(), ASK_WHO_MS);
        return client.call('capabilities', {}).finally(() => clearTimeout(timer));
      }).catch(() => null)
    : { caller: 'agent', permissions: [] };
  return COMMAND_NAMES.flatMap((command) => {
    const declared = commands[command];
    const isAgents = who?.caller !== 'integration' && mayCall(declared, { kind: 'agent' });
    const isOffered = isAgents || mayCall(declared, { kind: 'integration' }, who?.permissions ?? Permission.options);
    if (!declared.cli || !isOffered) return [];
    return {
      ...declared,
      command,
      name: command.replace(/\W/g, '_'),
      isAgents,
      inputSchema: toolInputOf(declared, isAgents),
    };
  });
}

/**
 * An agent's call waits for as long as the app is closed, so that no report is lost. An integration's waits only if
 * the app closed during it, since a person waits for its answer. Its key keeps a repeat from acting twice.
 */
export async function callPatiently(
  folder: DataFolder,
  { command: name, isAgents }: Tool,
  { key: given, ...input }: Record<string, unknown>,
  signal: AbortSignal,
): Promise<unknown> {
  const key = Key.parse(given) ?? randomUUID();
  for (let isFirst = true; ; isFirst = false) {
    try {
      return await withCockpit(folder, (client) => {
        // Leaving withdraws a request that waits in the inbox.
        signal.onabort = () => client.close();
        return client.call(name, input as InputOf<CommandName>, key);
      });
    } catch (error) {
      const { code } = toFailure(error);
      if (code !== 'DISCONNECTED' && (code !== 'NOT_RUNNING' || (isFirst && !isAgents))) throw error;
      await delay(RETRY_MS, undefined, { signal });
    }
  }
}
