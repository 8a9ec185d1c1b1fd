import type { Socket } from 'node:net';

const MAX_SOCKETS = 64;

// The same for a TCP socket and the TLS socket around it.
const keyOf = ({ remoteAddress, remotePort }: Socket): string => `${remoteAddress} ${remotePort}`;

/** The connections that have shown no credential. The oldest makes room, so that idle ones cannot shut a device out. */
export class UnauthenticatedSockets {
  readonly #sockets = new Map<string, Socket>();

  add(socket: Socket): void {
    const key = keyOf(socket);
    this.#sockets.set(key, socket);
    socket.once('close', () => this.#sockets.get(key) === socket && this.#sockets.delete(key));
    const [oldest] = this.#sockets;
    if (!oldest || this.#sockets.size <= MAX_SOCKETS) return;
    this.#sockets.delete(oldest[0]);
    oldest[1].destroy();
  }

  admit(socket: Socket): void {
    this.#sockets.delete(keyOf(socket));
  }

  close(): void {
    for (const socket of this.#sockets.values()) socket.destroy();
  }
}
