import { MAX_TURN_BYTES } from '../../shared/features/turns/model';
import { revealInvisible } from '../../shared/lib/text';
import { CockpitError } from '../../shared/protocol/errors';
import type { AgentAdapter } from './adapter';
import { comparable } from './paste-turn';

/** The text of a turn as it will be written, or a refusal that says why it could not arrive as the operator's words. */
export function checkMessage(given: string, { label, conversations }: AgentAdapter): string {
  if (!conversations)
    throw new CockpitError('NOT_SUPPORTED', `${label} takes no turns. Type into it with: wheelhouse session type`);
  const text = given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  if (Buffer.byteLength(text) > MAX_TURN_BYTES)
    throw new CockpitError('TOO_LARGE', 'A message is at most 100 KB. Put the text in a file, and name the file.');
  if (comparable(text) === '') throw new CockpitError('TEXT_REFUSED', 'That message has nothing visible in it.');
  const control = /(?![\t\n])\p{Cc}/u.exec(text)?.[0];
  const refusal = control
    ? `It holds the control character ${revealInvisible(control)}, which a terminal would take as a key. Remove it.`
    : conversations.refuseText(text);
  if (refusal) throw new CockpitError('TEXT_REFUSED', refusal);
  return text;
}
