// Where our mod for Claude Code puts a call to the rules. A mod can reach a socket only with HTTP.
import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { MAX_MESSAGE_BYTES } from '../../../shared/contract/limits';
import { HookPayload } from '../../../shared/features/agents/hook';
import { requestFor } from '../../agents/hooks/permission-hook';
import { listenAtFile, type SocketServer } from '../../foundation/api/socket-server';
import { onBehalfOf } from '../../foundation/events/origin';
import { log } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import type { Sessions } from '../sessions/sessions';
import type { Approvals } from './approvals';
import { awaitAnswer } from './await-answer';

const RuleCheck = HookPayload.omit({ hook_event_name: true });

/** The caller's credential is being an agent's own process. So no command of that agent can forge a check. */
export async function serveMod(path: string, approvals: Approvals, sessions: Sessions): Promise<SocketServer> {
  async function isAllowed(incoming: IncomingMessage, closed: AbortSignal): Promise<boolean> {
    const pid = platform.sockets.peerOf(incoming.socket);
    const session = sessions.all().find(({ binding }) => binding?.process.pid === pid);
    const binding = session?.binding;
    if (!binding || !(Number(incoming.headers['content-length']) <= MAX_MESSAGE_BYTES)) return false;
    const call = RuleCheck.parse(await json(incoming));
    if (call.session_id !== binding.nativeId) return false;
    const origin = { id: randomUUID(), channel: 'mod' as const, askedAt: Date.now(), asker: binding.process };
    const answer = await onBehalfOf({ kind: 'agent', sessionId: session.id }, () =>
      awaitAnswer(approvals, session, requestFor(call, origin, session.adapter), closed),
    );
    return answer?.decision === 'allow';
  }

  const server = createServer((incoming, response) => {
    const closing = new AbortController();
    // A connection that is kept could be closed as idle just when it is used again.
    response.setHeader('connection', 'close').on('close', () => closing.abort());
    void isAllowed(incoming, closing.signal)
      .catch((error: unknown) => log.error({ err: error }, 'Failed: check a call for the mod'))
      .then((allowed) => response.end(allowed ? 'allow' : 'ask'));
  });
  await listenAtFile(server, path);
  return {
    listenAgain: () => listenAtFile(server.close(), path),
    close: () => server.close().closeAllConnections(),
  };
}
