import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { commands, type CommandName } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Call } from '../../../shared/protocol/messages';
import { sha256 } from '../../foundation/crypto/secrets';
import { CutOff, type Link } from './link';
import { qualify } from './qualify';

const LOOK_UP_MS = 20_000;

/** Null when the host was not back in time. */
async function lookUp(link: Link, key: string): Promise<{ outcome: string; result?: unknown } | null> {
  const signal = AbortSignal.timeout(LOOK_UP_MS);
  while (!signal.aborted && !link.isClosed) {
    const found = link.state === 'connected' && (await link.callAsIs('link.look-up', { key }).catch(() => null));
    if (found) return found;
    await once(link, 'state', { signal }).catch(() => undefined);
  }
  return null;
}

/** Sends a write to its host once. If the link is cut before the reply, the host is asked what came of it. */
export async function writeOnce(
  link: Link,
  cockpitId: string,
  name: CommandName,
  input: object,
  { key: givenKey = randomUUID(), device }: Pick<Call, 'key' | 'device'>,
): Promise<unknown> {
  // The host's own operator, and other cockpits, have keys too.
  const key = sha256(`${cockpitId} ${device?.id} ${givenKey}`);
  const { resumable, output } = commands[name];
  try {
    return await link.call(name, input, { key, device });
  } catch (error) {
    if (!(error instanceof CutOff)) throw error;
  }
  const found = await lookUp(link, resumable?.key?.({ ...input }) ?? key);
  // Its record is there, so the same key only fetches that.
  if (found?.outcome === 'done' && resumable) return link.call(name, input, { key, device });
  const result = found?.outcome === 'done' && output.safeParse(found.result);
  if (result && result.success) return qualify(output, result.data, link.name);
  const cut = `The link to ${link.name} was cut`;
  if (found?.outcome === 'absent')
    throw new CockpitError(
      'NOT_DELIVERED',
      `${cut}, and this did not take effect there. Do it again if you still want it.`,
    );
  throw new CockpitError(
    'OUTCOME_UNKNOWN',
    `${cut} before it answered, and this will not be sent again. Look once it is back, or repeat it with --key ${givenKey}`,
    { key: givenKey },
  );
}
