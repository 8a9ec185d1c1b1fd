import * as z from 'zod';
import { MAX_ATTACHMENT_BYTES } from '../../../shared/contract/limits';
import { hostOf } from '../../../shared/lib/host-ids';
import { CockpitError } from '../../../shared/protocol/errors';
import { cockpit, desktop } from '../../data';

/** A pasted image has no path, a browser hides a file's, and a host cannot read ours, so those are saved with the session. */
export async function pathOf(file: File, session: string): Promise<string> {
  const known = desktop?.pathOf(file);
  if (known && !hostOf(session)) return known;
  if (file.size > MAX_ATTACHMENT_BYTES)
    throw new CockpitError(
      'INVALID_INPUT',
      `${file.name} is larger than ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB. Type its path instead.`,
    );
  const content = z.util.uint8ArrayToBase64(new Uint8Array(await file.arrayBuffer()));
  return (await cockpit.call('session.keep-file', { session, name: file.name, content })).path;
}

/** Whether a drop is for a session. Folders alone are left to the window, which makes them workspaces. */
export const holdsFile = ({ items }: DataTransfer): boolean =>
  [...items].some((item) => item.kind === 'file' && !item.webkitGetAsEntry()?.isDirectory);
