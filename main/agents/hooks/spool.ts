import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { HookCall } from '../../../shared/features/agents/hook';
import { coalesced } from '../../../shared/lib/serial';
import { readJsonFile } from '../../foundation/files/files';
import { watchFolder } from '../../foundation/files/watch';
import { inBackground, log } from '../../foundation/log/log';

const Spooled = z.object({ token: z.string(), call: HookCall });

/**
 * Hands over, oldest first, the hooks that were left while no cockpit ran, then any that were being written
 * as this one started. Returns the function that stops watching.
 */
export async function drainSpool(
  folder: string,
  deliver: (token: string, call: HookCall) => Promise<unknown>,
): Promise<() => void> {
  const drain = coalesced(async () => {
    for (const name of (await readdir(folder)).filter((each) => each.endsWith('.json')).sort()) {
      const spooled = await readJsonFile(join(folder, name), Spooled);
      try {
        if (spooled) await deliver(spooled.token, spooled.call);
      } catch (error) {
        log.warn({ err: error }, 'Dropped a stored hook');
      }
      await rm(join(folder, name), { force: true });
    }
  });
  const stop = watchFolder(folder, () => inBackground('read stored hooks', drain()));
  await drain();
  return stop;
}
