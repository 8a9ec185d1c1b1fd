import { createServer, type AddressInfo } from 'node:net';

/** The port, if it can be listened on just now on loopback, or else null. For 0 the system chooses one. */
export function tryPort(port: number): Promise<number | null> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(null));
    server.listen(port, '127.0.0.1', () => {
      const bound = (server.address() as AddressInfo).port;
      server.close(() => resolve(bound));
    });
  });
}
