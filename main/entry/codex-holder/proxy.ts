// Stands between Codex's terminal program and its server, and gives each thread the settings that it would have in one
// process. The terminal program would override the server's permissions with Codex's defaults, and the server cannot
// be given a `--profile`.
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parse } from 'smol-toml';
import { WebSocketServer, type WebSocket } from 'ws';
import * as z from 'zod';
import { clashesWith, fieldsOverriding } from '../../agents/codex/arguments';
import { dialServer, type HolderSettings } from '../../agents/codex/server-address';
import { sha256 } from '../../foundation/crypto/secrets';
import { parseJson } from '../../foundation/files/files';

const Request = z.looseObject({ method: z.string(), params: z.record(z.string(), z.unknown()) });

const Table = z.record(z.string(), z.unknown());
const LOADS_A_THREAD = ['thread/start', 'thread/resume', 'thread/fork'];

type ProxySettings = NonNullable<HolderSettings['proxy']>;

/** Permissions that the user picks in the terminal carry over to later threads, as they do without us. */
let chosen: object = {};
let profile: Record<string, unknown> = {};

/** Read here and not passed as arguments, since it may hold secrets. A table's entries go one by one, and so add to ours. */
function readProfile({ profileFile, keys }: ProxySettings): Record<string, unknown> {
  const settings = Object.entries(profileFile ? parse(readFileSync(profileFile, 'utf8')) : {});
  const entries = settings.flatMap(([key, value]): [string, unknown][] => {
    const inner = Object.entries(Table.safeParse(value).data ?? {});
    const canSplit = inner.length > 0 && inner.every(([name]) => !name.includes('.'));
    return canSplit ? inner.map(([name, each]) => [`${key}.${name}`, each]) : [[key, value]];
  });
  return Object.fromEntries(entries.filter(([key]) => !clashesWith(keys, key)));
}

function withSettings(message: string, { profileFile, keys }: ProxySettings): string {
  const request = message.includes('"thread/') ? parseJson(message, Request) : null;
  if (request?.method === 'thread/settings/update' && request.params.permissions) {
    const { approvalPolicy, approvalsReviewer, permissions } = request.params;
    // A request may not have both kinds of sandbox field.
    chosen = { approvalPolicy, approvalsReviewer, permissions, sandbox: null };
  }
  if (!request || !LOADS_A_THREAD.includes(request.method)) return message;
  const params = { ...request.params };
  // An ephemeral thread is a helper, such as the one that writes titles, and has narrower settings of its own.
  const given = Object.entries(profile).filter(([key]) => !params.ephemeral || key.startsWith('model_provider'));
  if (profileFile) params.config = { ...Object.fromEntries(given), ...Table.safeParse(params.config).data };
  if (request.method === 'thread/start' && !params.ephemeral) {
    for (const field of fieldsOverriding(keys)) delete params[field];
    Object.assign(params, chosen);
  }
  return JSON.stringify({ ...request, params });
}

async function carry(terminal: WebSocket, server: string, settings: ProxySettings): Promise<void> {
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
  profile = readProfile(settings);
  const listener = createServer().listen(token ? { host: '127.0.0.1', port: 0 } : { path: settings.socket });
  await once(listener, 'listening');
  const verifyClient = ({ req }: { req: IncomingMessage }): boolean =>
    !token || sha256(req.headers.authorization ?? '') === sha256(`Bearer ${token}`);
  new WebSocketServer({ server: listener, maxPayload: 0, verifyClient }).on('connection', (terminal) => {
    carry(terminal, server, settings).catch(() => terminal.terminate());
  });
  if (token) return `ws://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  chmodSync(settings.socket, 0o600);
  return `unix://${settings.socket}`;
}
