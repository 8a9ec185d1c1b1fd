import type { Decision } from '../../shared/features/approvals/model';
import { CockpitError } from '../../shared/protocol/errors';
import { inBackground } from '../foundation/log/log';
import type { Answer, ReplyChannel } from './requests';
import type { WatchedSession } from './watcher';

/** Answers a dialog with one key. `keysNow` reads the screen again just before, and gives null if the dialog is gone. */
export function keyChannel(
  session: WatchedSession,
  subject: 'request' | 'plan',
  keysNow: () => Promise<Record<Decision, string> | null>,
  afterPress?: (answer: Answer) => Promise<void>,
): ReplyChannel {
  async function keyFor(decision: Decision): Promise<string> {
    const keys = await keysNow();
    if (keys) return keys[decision];
    throw new CockpitError(
      'ANSWER_IN_TERMINAL',
      `The agent’s screen does not show this ${subject} waiting for an answer. Answer in the terminal.`,
    );
  }
  async function press(answer: Answer): Promise<void> {
    await session.typeAutomatically(async (send) => send({ keys: await keyFor(answer.decision) }));
    await afterPress?.(answer);
  }
  return {
    closed: new AbortController().signal,
    check: () => session.typeAutomatically(async () => void (await keyFor('allow'))),
    reply: (answer) => answer && inBackground('press a key', press(answer)),
  };
}
