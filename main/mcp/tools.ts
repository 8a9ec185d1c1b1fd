import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type CommandName, commands, type InputOf, isCommandName } from '../../shared/commands';
import { type Command, mayCall } from '../../shared/commands/define';
import { toFailure } from '../../shared/errors';
import { withCockpit } from '../cli/connect';
import type { DataFolder } from '../system/data-folder';

const RETRY_MS = 500;

/** The commands that an agent may call, but for those that only its hooks do. */
export const TOOLS = Object.keys(commands)
  .filter(isCommandName)
  .map((name) => ({ ...(commands[name] as Command), command: name, name: name.replace(/\W/g, '_') }))
  .filter((tool) => tool.cli && mayCall(tool, 'agent'));

/** Waits for as long as the app is closed, so that no report is lost. Its key keeps a repeat from acting twice. */
export async function callPatiently(
  folder: DataFolder,
  name: CommandName,
  input: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  const key = randomUUID();
  for (;;) {
    try {
      return await withCockpit(folder, (client) => client.call(name, input as InputOf<CommandName>, key));
    } catch (error) {
      if (!['NOT_RUNNING', 'DISCONNECTED'].includes(toFailure(error).code)) throw error;
      await delay(RETRY_MS, undefined, { signal });
    }
  }
}
