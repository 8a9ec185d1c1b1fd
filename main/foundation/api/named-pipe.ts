// On Windows, any user can take a pipe's name while the app is closed, and would then be sent a token. So the name is new
// at each start, a private file holds it with a secret, and the server proves that it knows the secret before it hears anything.
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { platform } from '../../platform/platform';
import { replaceFile } from '../files/files';

const PROOF_TIMEOUT_MS = 10_000;
/** A challenge and a proof are each 64 hex digits and a line end. */
const LINE_BYTES = 65;

const randomHex = (): string => randomBytes(32).toString('hex');
const proofOf = (secret: string, challenge: string): string =>
  `${createHmac('sha256', secret).update(challenge).digest('hex')}\n`;

/** Null if the other side leaves first, or takes too long. */
function readLine(socket: Socket): Promise<string | null> {
  return new Promise((resolve) => {
    let line = '';
    function finish(result: string | null): void {
      clearTimeout(timer);
      socket.off('data', onData).off('close', giveUp);
      resolve(result);
    }
    const onData = (chunk: Buffer): unknown => (line += chunk.toString('latin1')).length >= LINE_BYTES && finish(line);
    const giveUp = (): void => finish(null);
    const timer = setTimeout(giveUp, PROOF_TIMEOUT_MS);
    socket.on('data', onData).on('close', giveUp);
  });
}

/** Listens at `address`, names that in `file`, and passes on each connection once it has been given its proof. */
export async function listenOnPipe(
  server: Server,
  file: string,
  address: string,
  accept: (socket: Socket) => void,
): Promise<void> {
  const secret = randomHex();
  server.removeAllListeners('connection').on('connection', (socket: Socket) => {
    socket.on('error', () => undefined);
    void readLine(socket).then((challenge) => {
      if (challenge?.length !== LINE_BYTES) return void socket.destroy();
      socket.write(proofOf(secret, challenge.trimEnd()));
      accept(socket);
    });
  });
  await once(server.listen(address), 'listening');
  await replaceFile(file, `${address}\n${secret}\n`);
}

async function connected(address: string): Promise<Socket> {
  const socket = connect(address);
  await once(socket, 'connect');
  // An error is followed by `close`.
  return socket.on('error', () => undefined);
}

/** An impostor counts as no server at all. */
export async function dialPipe(file: string): Promise<Socket> {
  const [address = '', secret = ''] = (await readFile(file, 'utf8')).split('\n');
  const socket = await connected(address);
  const challenge = randomHex();
  socket.write(`${challenge}\n`);
  if ((await readLine(socket)) === proofOf(secret, challenge)) return socket;
  socket.destroy();
  throw Object.assign(new Error(`Another program listens at ${address}.`), { code: 'ECONNREFUSED' });
}

/** Listens where `dial` finds it. */
export async function listenAt(path: string, accept: (socket: Socket) => void): Promise<Server> {
  const server = createServer(accept);
  if (platform.sockets.areFiles) await once(server.listen(path), 'listening');
  else await listenOnPipe(server, path, platform.sockets.address(path, randomUUID()), accept);
  return server;
}

/** Connects to a local socket, which on Windows is the pipe that the file at that path names. */
export const dial = (path: string): Promise<Socket> => (platform.sockets.areFiles ? connected(path) : dialPipe(path));
