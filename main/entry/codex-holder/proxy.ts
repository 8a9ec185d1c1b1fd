// Stands between Codex's terminal program and its server, and gives each thread its settings.
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { dialServer, type ProxySettings } from '../../agents/codex/server-address';
import { readThreadSettings, withSettings, type ThreadSettings } from '../../agents/codex/thread-settings';
import { sha256 } from '../../foundation/crypto/secrets';

async function carry(terminal: WebSocket, server: string, settings: ThreadSettings): Promise<void> {
  // An error is followed by `close`, and the screen is the terminal program's.
  terminal.on('error', () => undefined).pause();
  const upstream = await dialServer(server, { maxPayload: 0 });
  upstream.on('open', () => terminal.resume());
  terminal.on('message', (data: Buffer) => upstream.send(withSettings(data.toString(), settings)));
  upstream.on('message', (data: Buffer, binary) => terminal.send(data, { binary }));
  terminal.on('close', () => upstream.terminate());
  upstream.on('error', () => undefined).on('close', () => terminal.terminate());
}

/** Gives its address: a socket, or with a `token` a loopback port that takes it. */
export async function startProxy(settings: ProxySettings, server: string, token: string | null): Promise<string> {
  const threadSettings = readThreadSettings(settings);
  const listener = createServer().listen(token ? { host: '127.0.0.1', port: 0 } : { path: settings.socket });
  await once(listener, 'listening');
  const verifyClient = ({ req }: { req: IncomingMessage }): boolean =>
    !token || sha256(req.headers.authorization ?? '') === sha256(`Bearer ${token}`);
  new WebSocketServer({ server: listener, maxPayload: 0, verifyClient }).on('connection', (terminal) => {
    carry(terminal, server, threadSettings).catch(() => terminal.terminate());
  });
  if (token) return `ws://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  chmodSync(settings.socket, 0o600);
  return `unix://${settings.socket}`;
}
