import { stripVTControlCharacters } from 'node:util';
import type { Printer } from '../../../shared/contract/print';
import { oneLine } from '../../../shared/lib/text';
import type { PlainClient } from '../../../shared/protocol/plain-client';
import { platform } from '../../platform/platform';

/** A session that cannot be looked up, as one that was deleted just now, goes by its id. */
export async function printerFor(client: Pick<PlainClient, 'call'>, sessionIds: string[]): Promise<Printer> {
  const names = new Map<string, string>();
  for (const id of new Set(sessionIds)) {
    const session = await client.call('session.show', { session: id }).catch(() => null);
    if (session) names.set(id, `${session.ref} ${oneLine(session.title, 30)}`);
  }
  return {
    isMac: platform.desktop.hasCommandKey,
    now: Date.now(),
    sessionName: (id) => names.get(id) ?? id,
    stripEscapes: stripVTControlCharacters,
  };
}
