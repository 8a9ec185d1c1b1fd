import { sessionIdOf, type Caller } from '../../../shared/contract/origin';
import { CockpitError } from '../../../shared/protocol/errors';
import type { SessionStore } from '../../core/sessions/session-store';
import { canonicalFolder } from '../../foundation/files/canonical-folder';

/** The folder that a caller names, or else an agent's own. */
export function folderOf(sessions: SessionStore, caller: Caller, given: string | undefined): Promise<string> {
  const cwd = given ?? sessions.find(sessionIdOf(caller) ?? '')?.cwd;
  if (cwd === undefined) throw new CockpitError('INVALID_INPUT', 'Name a folder with --cwd.');
  return canonicalFolder(cwd);
}
