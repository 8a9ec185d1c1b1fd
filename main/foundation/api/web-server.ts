import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { isIPv6, type AddressInfo, type Socket } from 'node:net';
import sirv from 'sirv';
import { WebSocketServer, type WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES } from '../../../shared/contract/limits';
import { CockpitError } from '../../../shared/protocol/errors';
import { newToken, sha256 } from '../crypto/secrets';
import { SocketConnection, type Authenticate } from './connection';
import { PAGE_HEADERS } from './content-policy';
import type { Dispatcher } from './dispatcher';
import { isOurs } from './host-check';
import { UnauthenticatedSockets } from './unauthenticated';

export const LOOPBACK = '127.0.0.1';

// What a connection is given before it has shown a credential.
const GREETING = { ms: 10_000, bytes: 4_096 };
const IDLE_MS = 30_000;
// A phone that leaves the network closes nothing. Pings also keep a proxy from ending a quiet connection.
const PING_MS = 30_000;
const HTTP_LIMITS = { headersTimeout: GREETING.ms, requestTimeout: GREETING.ms, connectionsCheckingInterval: 1_000 };

export interface WebOptions {
  address: string;
  /** 0 takes any free one. */
  port: number;
  tls?: { cert: Buffer; key: Buffer };
  /** What a browser opens, where that is not the address itself. */
  publicUrl?: string;
  pageFolder: string;
  dispatcher: Dispatcher;
  /** Must not wait for anything, since what follows a hello counts against the greeting until it has returned. */
  authenticate: (...greeting: Parameters<Authenticate>) => Awaited<ReturnType<Authenticate>>;
  /** Handlers by method and path, as `POST /pair`. */
  routes?: Record<string, RequestListener>;
}

export interface WebServer {
  url: string;
  port: number;
  close(): void;
}

function keepAlive(socket: WebSocket): void {
  let answered = true;
  const pings = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_MS);
  socket.on('pong', () => (answered = true)).on('close', () => clearInterval(pings));
}

function serveSocket(socket: WebSocket, transport: Socket, options: WebOptions, onAdmitted: () => void): void {
  // The library would gather a whole message first, so the bytes are counted beneath it.
  let allowance = GREETING.bytes;
  const count = ({ length }: Buffer): unknown => (allowance -= length) < 0 && socket.terminate();
  const deadline = setTimeout(() => socket.terminate(), GREETING.ms);
  transport.on('data', count);

  const wire = { write: (text: string) => socket.send(text), end: () => socket.close(), transport };
  const connection = new SocketConnection(wire, options.dispatcher, (hello, peer) => {
    const caller = options.authenticate(hello, peer);
    allowance = Infinity;
    clearTimeout(deadline);
    onAdmitted();
    keepAlive(socket);
    return caller;
  });
  socket.on('message', (data: Buffer) => connection.receive(data.toString()));
  // An error is followed by `close`.
  socket.on('error', () => undefined);
  socket.on('close', () => {
    clearTimeout(deadline);
    connection.close();
  });
}

function cannotListen({ code, message }: NodeJS.ErrnoException, { address, port }: WebOptions): CockpitError {
  if (code === 'EADDRNOTAVAIL')
    return new CockpitError('ADDRESS_UNAVAILABLE', `This machine does not have the address ${address}.`);
  const cause = code === 'EADDRINUSE' ? 'it is in use' : message;
  return new CockpitError('PORT_UNAVAILABLE', `Cannot serve on port ${port}: ${cause}. Choose another with --port.`);
}

/** Serves the page and the protocol to browsers. */
export async function serveWeb(options: WebOptions): Promise<WebServer> {
  const { address, tls, routes = {} } = options;
  const server = tls
    ? createTlsServer({ ...HTTP_LIMITS, ...tls, handshakeTimeout: GREETING.ms })
    : createServer(HTTP_LIMITS);
  const unauthenticated = new UnauthenticatedSockets();
  server.setTimeout(IDLE_MS).on('connection', (socket: Socket) => unauthenticated.add(socket));
  await once(server.listen(options.port, address), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw cannotListen(error, options);
  });

  const { port } = server.address() as AddressInfo;
  const scheme = tls ? 'https' : 'http';
  const url = new URL(options.publicUrl ?? `${scheme}://${isIPv6(address) ? `[${address}]` : address}:${port}`);
  const accepts = ({ headers }: IncomingMessage): boolean => isOurs(headers, scheme, url);

  const files = sirv(options.pageFolder, { etag: true, dev: true });
  server.on('request', (request, response) => {
    if (!accepts(request)) return void response.writeHead(403).end('Forbidden: unexpected Host or Origin.\n');
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    (routes[`${request.method} ${request.url}`] ?? files)(request, response);
  });
  const sockets = new WebSocketServer({
    server,
    path: '/api',
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }, done) => done(accepts(req), 403),
  });
  sockets.on('connection', (socket, request) =>
    serveSocket(socket, request.socket, options, () => unauthenticated.admit(request.socket)),
  );

  return {
    url: url.origin,
    port,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      unauthenticated.close();
    },
  };
}

/** For a browser on this machine. The URL holds the token in its fragment, which browsers send to no server. */
export async function serveOperator(port: number, pageFolder: string, dispatcher: Dispatcher): Promise<WebServer> {
  // New at each start, so that a page left open cannot hand a good token to whoever takes the port next.
  const token = newToken();
  const authenticate: WebOptions['authenticate'] = (hello) => {
    if (sha256(hello.token) === sha256(token)) return { kind: 'operator' };
    throw new CockpitError(
      'UNAUTHORIZED',
      'This link is incomplete, or from an earlier start of Wheelhouse. For the current one, run: wheelhouse status',
    );
  };
  const server = await serveWeb({ address: LOOPBACK, port, pageFolder, dispatcher, authenticate });
  return { ...server, url: `${server.url}/#token=${token}` };
}
