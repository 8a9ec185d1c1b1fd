import { createInterface } from 'node:readline/promises';
import { oneLine, queuedWarning, revealInvisible } from '../../../shared/lib/text';
import type { PlainClient } from '../../../shared/protocol/plain-client';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';

async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

/** Names the messages that ending a session would cancel. A person is asked, and a script is only told. */
export async function warnOfQueued(client: Pick<PlainClient, 'call'>, session: string, mayAsk: boolean): Promise<void> {
  const turns = await client.call('turn.list', { session }).catch((error: unknown) => {
    // The command itself gives these refusals, under its own name and for its own key.
    if (['FORBIDDEN', 'SESSION_NOT_FOUND'].includes(toFailure(error).code)) return [];
    throw error;
  });
  const queued = turns.filter(({ state }) => state === 'queued');
  if (queued.length === 0) return;
  console.error(`wheelhouse: ${queuedWarning('This', queued.length)}`);
  for (const { text } of queued) console.error(`  - ${revealInvisible(oneLine(text, 100))}`);
  if (mayAsk && process.stdin.isTTY && process.stderr.isTTY && !(await agrees('Go on?')))
    throw new CockpitError('DECLINED', 'Nothing was done.');
}
