import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { finished } from 'node:stream';
import { PROTOCOL_VERSION } from '../../../shared/contract/limits';
import { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Hello } from '../../../shared/protocol/messages';
import { checkSocketPath, type DataFolder } from '../files/data-folder';
import { readLines } from './lines';
import { dial } from './named-pipe';

export interface Connection {
  client: Client;
  close: () => void;
}

/** Opens the running cockpit's socket and says hello: with a session's token as that agent, and otherwise as the operator. */
export async function openSocket(folder: DataFolder, sessionToken?: string): Promise<Socket> {
  checkSocketPath(folder);
  const socket = await dial(folder.apiSocket).catch((error: NodeJS.ErrnoException) => {
    if (!['ENOENT', 'ENOTDIR', 'ECONNREFUSED'].includes(error.code ?? '')) throw error;
    const advice = 'Open the app, or run: wheelhouse serve';
    throw new CockpitError('NOT_RUNNING', `Wheelhouse is not running on ${folder.home}. ${advice}`);
  });
  const token = sessionToken || (await readFile(folder.operatorToken, 'utf8').catch(() => ''));
  const hello: Hello = { type: 'hello', protocol: PROTOCOL_VERSION, token, pid: process.pid };
  socket.write(`${JSON.stringify(hello)}\n`);
  return socket;
}

export async function connectToCockpit(folder: DataFolder, sessionToken?: string): Promise<Connection> {
  const socket = await openSocket(folder, sessionToken);
  const client = new Client((call) => socket.write(`${JSON.stringify(call)}\n`));
  readLines(socket, (line) => client.receive(JSON.parse(line)));
  finished(socket, () => client.close());
  return { client, close: () => socket.destroy() };
}

export async function withCockpit<Result>(
  folder: DataFolder,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const connection = await connectToCockpit(folder, process.env.WHEELHOUSE_TOKEN);
  return use(connection.client).finally(() => connection.close());
}
