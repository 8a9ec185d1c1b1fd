import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, rm } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { MAX_MESSAGE_BYTES } from '../../../shared/contract/limits';
import { CockpitError } from '../../../shared/protocol/errors';
import { platform } from '../../platform/platform';
import { SocketConnection, type Authenticate } from './connection';
import type { Dispatcher } from './dispatcher';
import { readLines } from './lines';
import { listenOnPipe } from './named-pipe';

export interface SocketServer {
  /** For when its file was removed. Open connections stay. */
  listenAgain(): Promise<void>;
  close(): void;
}

/** Takes the place of whatever an earlier run left there. */
export async function listenAtFile(server: Server, path: string): Promise<void> {
  await rm(path, { force: true });
  await once(server.listen(path), 'listening');
  await chmod(path, 0o600);
}

/** Serves the CLI and hooks, one JSON message a line. Only the holder of the writer lock may call this. */
export async function serveSocket(
  path: string,
  dispatcher: Dispatcher,
  authenticate: Authenticate,
): Promise<SocketServer> {
  const sockets = new Set<Socket>();
  function accept(socket: Socket): void {
    const wire = { write: (text: string) => socket.write(`${text}\n`), end: () => socket.end(), transport: socket };
    const connection = new SocketConnection(wire, dispatcher, authenticate);
    sockets.add(socket);
    readLines(socket, (line) => connection.receive(line), {
      bytes: MAX_MESSAGE_BYTES,
      onOversize: () => connection.refuse(new CockpitError('TOO_LARGE', 'A message is at most 16 MB.')),
    });
    // An error is followed by `close`.
    socket.on('error', () => undefined);
    socket.on('close', () => {
      sockets.delete(socket);
      connection.close();
    });
  }
  const server = createServer(accept);

  const listen = (): Promise<void> =>
    platform.sockets.areFiles
      ? listenAtFile(server, path)
      : listenOnPipe(server, path, platform.sockets.address(path, randomUUID()), accept);
  await listen();
  return {
    listenAgain() {
      server.close();
      return listen();
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
