import { CockpitError } from '../../shared/protocol/errors';
import { runsAgentCommands } from '../agents/registry';
import { sessionFeature } from '../core/sessions/feature';
import { backgroundFeature } from '../features/background/feature';
import type { Authenticate } from '../foundation/api/connection';
import { sha256 } from '../foundation/crypto/secrets';
import { lineage } from '../platform/processes';
import { integrationFeature } from '../remote/integrations/feature';
import type { App } from './assemble';

/** Who is calling on the local socket. All callers are one OS user, so this is a guard rail and not a sandbox. */
export function localCallers(tokens: { operator: string; hook: string }, { use }: App): Authenticate {
  const { sessions, sessionStore: store } = use(sessionFeature);
  const { integrations } = use(integrationFeature);
  const { jobs } = use(backgroundFeature);
  return async ({ token, pid }, peer) => {
    const integration = integrations.connect(token, peer);
    if (integration) return integration;
    const session = store.byToken(token);
    const typed = session && pid !== undefined ? await sessions.typedAgentOf(session.id, pid) : undefined;
    if (session) return { kind: 'agent', sessionId: jobs.callerIn((typed ?? session).id) };
    const isOperatorToken = sha256(token) === sha256(tokens.operator);
    const ancestors =
      pid !== undefined && (isOperatorToken || sha256(token) === sha256(tokens.hook)) ? await lineage(pid) : [];
    // Dropping its own token, or having none as an adopted agent, does not make a program the operator.
    const holder = sessions.holding(ancestors);
    if (holder) return { kind: 'agent', sessionId: jobs.callerIn(holder.id) };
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
