import { setTimeout as delay } from 'node:timers/promises';
import type { Turn } from '../../../shared/features/turns/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import type { PlainClient } from '../../../shared/protocol/plain-client';

const LOOK_EVERY_MS = 500;

/** Null once the wait is over. */
function describeWait({ state, reason, approvalId }: Turn): string | null {
  const why = reason === null ? '' : `: ${oneLine(reason, 200).replace(/\.$/, '')}`;
  if (state === 'queued') return `Queued${why}.`;
  if (state === 'sent') return 'Sent. Waiting for the agent to begin.';
  if (state === 'working') return 'The agent is working.';
  if (state !== 'waiting') return null;
  return `Waiting for you${why}.${approvalId === null ? '' : ` See: wheelhouse approval show ${approvalId}`}`;
}

/**
 * Says on standard error what a turn waits for, each time that changes, until `waiting` settles. It asks, since
 * this cockpit's events leave out a host's turns, and so a state that passes in a moment makes no line either.
 */
export async function withProgress<Result>(
  client: Pick<PlainClient, 'call'>,
  turn: string,
  waiting: Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  async function report(): Promise<void> {
    for (let last: string | null = null; ;) {
      await delay(LOOK_EVERY_MS, null, { signal: over.signal });
      const text = describeWait(await client.call('turn.show', { turn }));
      if (text !== null && text !== last && !over.signal.aborted) console.error(`wheelhouse: ${revealInvisible(text)}`);
      last = text;
    }
  }
  // Whatever fails here fails the wait too, which reports it.
  report().catch(() => undefined);
  return waiting.finally(() => over.abort());
}
