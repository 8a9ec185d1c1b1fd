import { CockpitError } from '../../shared/errors';
import type { Authenticate } from '../api/conversation';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { sha256 } from '../system/secrets';

/** Who is calling on the local socket. All callers are one OS user, so this is a guard rail and not a sandbox. */
export function localCallers(operatorToken: string, sessions: Sessions, store: SessionStore): Authenticate {
  return async ({ token, pid }) => {
    if (sha256(token) === sha256(operatorToken)) {
      // Dropping its own token does not make a program inside a session the operator.
      const sessionId = pid === undefined ? undefined : await sessions.holding(pid);
      return sessionId ? { kind: 'agent', sessionId } : { kind: 'operator' };
    }
    const session = store.byToken(token);
    if (session) return { kind: 'agent', sessionId: session.id };
    throw new CockpitError(
      'UNAUTHORIZED',
      'This cockpit does not know that token. Is WHEELHOUSE_TOKEN from another one?',
    );
  };
}
