import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { CockpitError } from '../../shared/errors';
import { MAX_MESSAGE_BYTES } from '../../shared/limits';
import { newToken, sha256 } from '../system/secrets';
import { PAGE_HEADERS } from './content-policy';
import { type Authenticate, Conversation } from './conversation';
import type { Dispatcher } from './dispatcher';

const LOOPBACK = '127.0.0.1';

export interface WebServer {
  /** Holds the token in its fragment, which browsers send to no server. */
  url: string;
  close(): void;
}

/** A foreign Host is a site that has pointed its own name at loopback; a foreign Origin is one that calls us. */
function isOurs({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`);
}

/** Serves the page and the protocol to a browser on this machine. Port 0 takes any free one. */
export async function serveWeb(port: number, pageFolder: string, dispatcher: Dispatcher): Promise<WebServer> {
  // New at each start, so that a page left open cannot hand a good token to whoever takes the port next.
  const token = newToken();
  const authenticate: Authenticate = (hello) => {
    if (sha256(hello.token) === sha256(token)) return { kind: 'operator' };
    throw new CockpitError('UNAUTHORIZED', 'This link is incomplete, or from an earlier start of Wheelhouse.');
  };

  const files = sirv(pageFolder, { etag: true, dev: true });
  const server = createServer((request, response) => {
    if (!isOurs(request)) return void response.writeHead(403).end('Forbidden: unexpected Host or Origin.\n');
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    files(request, response);
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'it is in use' : message;
    throw new CockpitError('PORT_UNAVAILABLE', `Cannot serve on port ${port}: ${cause}. Choose another with --port.`);
  }

  const sockets = new WebSocketServer({
    server,
    path: '/api',
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }, done) => done(isOurs(req), 403),
  });
  sockets.on('connection', (socket) => {
    const wire = { write: (text: string) => socket.send(text), end: () => socket.close() };
    const conversation = new Conversation(wire, dispatcher, authenticate);
    socket.on('message', (data: Buffer) => conversation.receive(data.toString()));
    socket.on('error', () => undefined).on('close', () => conversation.close());
  });

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
