import { CockpitError } from '../../shared/contract/errors';
import { runsAgentCommands } from '../agents/registry';
import type { Authenticate } from '../foundation/api/connection';
import { sha256 } from '../foundation/crypto/secrets';
import { lineage } from '../platform/processes';
import type { Features } from './features';

/** Who is calling on the local socket. All callers are one OS user, so this is a guard rail and not a sandbox. */
export function localCallers(
  tokens: { operator: string; hook: string },
  { sessions, sessionStore: store, integrations, callerIn }: Features,
): Authenticate {
  return async ({ token, pid }, peer) => {
    const integration = integrations.connect(token, peer);
    if (integration) return integration;
    const session = store.byToken(token);
    if (session) return { kind: 'agent', sessionId: callerIn(session.id) };
    const isOperatorToken = sha256(token) === sha256(tokens.operator);
    const ancestors =
      pid !== undefined && (isOperatorToken || sha256(token) === sha256(tokens.hook)) ? await lineage(pid) : [];
    // Dropping its own token, or having none as an adopted agent, does not make a program the operator.
    const holder = sessions.holding(ancestors);
    if (holder) return { kind: 'agent', sessionId: callerIn(holder.id) };
    if (!isOperatorToken)
      throw new CockpitError(
        'UNAUTHORIZED',
        'This cockpit does not know that token. Is WHEELHOUSE_TOKEN from another one?',
      );
    for (const ancestor of ancestors) {
      if (await runsAgentCommands(ancestor)) return { kind: 'agent', sessionId: '' };
    }
    return { kind: 'operator' };
  };
}
