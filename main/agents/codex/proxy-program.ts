// `wheelhouse codex-proxy SOCKET SERVER FIELD...`: runs in a session's terminal, between Codex's terminal program and
// its server. That program starts each thread with Codex's default permissions. With those fields left out, the
// server's own apply, also while the app is closed.
import { realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';
import * as z from 'zod';
import { parseJson } from '../../system/files';

const Request = z.looseObject({ method: z.string(), params: z.record(z.string(), z.unknown()) });

const [socket = '', server = '', ...fields] = process.argv.slice(2);
/** Permissions that the user picks in the terminal carry over to later threads, as they do without us. */
let chosen: object = {};

function withoutDefaults(message: string): string {
  const request = message.includes('"thread/') ? parseJson(message, Request) : null;
  if (request?.method === 'thread/settings/update' && request.params.permissions) {
    const { approvalPolicy, approvalsReviewer, permissions } = request.params;
    // A request may not have both kinds of sandbox field.
    chosen = { approvalPolicy, approvalsReviewer, permissions, sandbox: null };
  }
  // An ephemeral thread is a helper, such as the one that writes titles, and has narrower permissions of its own.
  if (request?.method !== 'thread/start' || request.params.ephemeral) return message;
  const params = Object.fromEntries(Object.entries(request.params).filter(([name]) => !fields.includes(name)));
  return JSON.stringify({ ...request, params: { ...params, ...chosen } });
}

function carry(terminal: WebSocket): void {
  const upstream = new WebSocket('ws://localhost/', {
    // The path is a link to a shorter one.
    createConnection: () => connect(realpathSync(server)),
    perMessageDeflate: false,
    maxPayload: 0,
  });
  terminal.pause();
  upstream.on('open', () => terminal.resume());
  terminal.on('message', (data: Buffer) => upstream.send(withoutDefaults(data.toString())));
  upstream.on('message', (data: Buffer, binary) => terminal.send(data, { binary }));
  terminal.on('error', console.error).on('close', () => upstream.terminate());
  upstream.on('error', console.error).on('close', () => terminal.terminate());
}

process.umask(0o077);
new WebSocketServer({ server: createServer().listen(socket), maxPayload: 0 }).on('connection', carry);
