import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { MAX_ATTACHMENT_BYTES } from '../../shared/contract/limits';
import { IMAGE_FILE, MAX_TURN_BYTES } from '../../shared/features/turns/model';
import { revealInvisible } from '../../shared/lib/text';
import { CockpitError } from '../../shared/protocol/errors';
import type { AgentAdapter } from './adapter';
import { comparable } from './paste-turn';

/** A text as it will be written, or a refusal that says why no agent could take it. */
export function checkText(given: string): string {
  const text = given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  if (Buffer.byteLength(text) > MAX_TURN_BYTES)
    throw new CockpitError('TOO_LARGE', 'A message is at most 100 KB. Put the text in a file, and name the file.');
  if (comparable(text) === '') throw new CockpitError('TEXT_REFUSED', 'That message has nothing visible in it.');
  const control = /(?![\t\n])\p{Cc}/u.exec(text)?.[0];
  if (!control) return text;
  throw new CockpitError(
    'TEXT_REFUSED',
    `It holds the control character ${revealInvisible(control)}, which a terminal would take as a key. Remove it.`,
  );
}

/** As `checkText`, and it also refuses what would not arrive as the operator's words. */
export function checkMessage(given: string, { label, conversations }: AgentAdapter): string {
  if (!conversations)
    throw new CockpitError('NOT_SUPPORTED', `${label} takes no messages. Type into it with: wheelhouse session type`);
  const text = checkText(given);
  const refusal = conversations.refuseText(text);
  if (refusal) throw new CockpitError('TEXT_REFUSED', refusal);
  return text;
}

export async function checkImages(paths: string[], { label, conversations }: AgentAdapter): Promise<void> {
  for (const path of paths) {
    if (!conversations?.takesImages) throw new CockpitError('NOT_SUPPORTED', `${label} takes no images.`);
    // The path is pasted into a terminal.
    if (!isAbsolute(path) || !IMAGE_FILE.test(path) || /\p{Cc}/u.test(path))
      throw new CockpitError(
        'INVALID_INPUT',
        `${revealInvisible(path)} is not the full path of a PNG, JPEG, GIF or WebP file.`,
      );
    const file = await stat(path).catch(() => null);
    if (!file?.isFile()) throw new CockpitError('FILE_NOT_FOUND', `There is no file ${path}.`);
    if (file.size > MAX_ATTACHMENT_BYTES)
      throw new CockpitError('TOO_LARGE', `${path} is larger than ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB.`);
  }
}
