// `wheelhouse codex-proxy SOCKET SERVER PROFILE_FILE KEY...`: runs in a session's terminal, between Codex's terminal
// program and its server, and gives each thread the settings that it would have in one process. The terminal program
// would override the server's permissions with Codex's defaults, and the server cannot be given a `--profile`.
// The keys are those of the server's own settings.
import { readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { parse } from 'smol-toml';
import { WebSocket, WebSocketServer } from 'ws';
import * as z from 'zod';
import { clashesWith, fieldsOverriding } from '../../agents/codex/arguments';
import { parseJson } from '../../foundation/files/files';

const Request = z.looseObject({ method: z.string(), params: z.record(z.string(), z.unknown()) });

const Table = z.record(z.string(), z.unknown());
const LOADS_A_THREAD = ['thread/start', 'thread/resume', 'thread/fork'];

const [socket = '', server = '', profileFile = '', ...keys] = process.argv.slice(2);
/** Permissions that the user picks in the terminal carry over to later threads, as they do without us. */
let chosen: object = {};

/** Read here and not passed as arguments, since it may hold secrets. A table's entries go one by one, and so add to ours. */
function readProfile(): Record<string, unknown> {
  const settings = Object.entries(profileFile ? parse(readFileSync(profileFile, 'utf8')) : {});
  const entries = settings.flatMap(([key, value]): [string, unknown][] => {
    const inner = Object.entries(Table.safeParse(value).data ?? {});
    const canSplit = inner.length > 0 && inner.every(([name]) => !name.includes('.'));
    return canSplit ? inner.map(([name, each]) => [`${key}.${name}`, each]) : [[key, value]];
  });
  return Object.fromEntries(entries.filter(([key]) => !clashesWith(keys, key)));
}
const profile = readProfile();

function withSettings(message: string): string {
  const request = message.includes('"thread/') ? parseJson(message, Request) : null;
  if (request?.method === 'thread/settings/update' && request.params.permissions) {
    const { approvalPolicy, approvalsReviewer, permissions } = request.params;
    // A request may not have both kinds of sandbox field.
    chosen = { approvalPolicy, approvalsReviewer, permissions, sandbox: null };
  }
  // An ephemeral thread is a helper, such as the one that writes titles, and has narrower settings of its own.
  if (!request || !LOADS_A_THREAD.includes(request.method) || request.params.ephemeral) return message;
  const params = { ...request.params };
  if (profileFile) params.config = { ...profile, ...Table.safeParse(params.config).data };
  if (request.method === 'thread/start') {
    for (const field of fieldsOverriding(keys)) delete params[field];
    Object.assign(params, chosen);
  }
  return JSON.stringify({ ...request, params });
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
  terminal.on('message', (data: Buffer) => upstream.send(withSettings(data.toString())));
  upstream.on('message', (data: Buffer, binary) => terminal.send(data, { binary }));
  terminal.on('error', console.error).on('close', () => upstream.terminate());
  upstream.on('error', console.error).on('close', () => terminal.terminate());
}

process.umask(0o077);
new WebSocketServer({ server: createServer().listen(socket), maxPayload: 0 }).on('connection', carry);
