import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { Client } from '../../shared/client';
import { CockpitError } from '../../shared/errors';
import { PROTOCOL_VERSION } from '../../shared/limits';
import type { Hello } from '../../shared/protocol';
import { readLines } from '../api/lines';
import { checkSocketPath, type DataFolder } from '../system/data-folder';

export interface Connection {
  client: Client;
  close(): void;
}

/** Connects to the running cockpit: with a session's token as that agent, and otherwise as the operator. */
export async function connectToCockpit(folder: DataFolder, sessionToken?: string): Promise<Connection> {
  checkSocketPath(folder);
  const socket = connect(folder.apiSocket);
  await once(socket, 'connect').catch(() => {
    const advice = 'Open the app, or run: wheelhouse serve';
    throw new CockpitError('NOT_RUNNING', `Wheelhouse is not running on ${folder.home}. ${advice}`);
  });
  const send = (message: object): void => void socket.write(`${JSON.stringify(message)}\n`);
  const client = new Client(send);
  readLines(socket, (line) => client.receive(JSON.parse(line)));
  socket.on('error', () => undefined).on('close', () => client.close());

  const token = sessionToken || (await readFile(folder.operatorToken, 'utf8').catch(() => ''));
  send({ type: 'hello', protocol: PROTOCOL_VERSION, token, pid: process.pid } satisfies Hello);
  return { client, close: () => socket.destroy() };
}

export async function withCockpit<Result>(
  folder: DataFolder,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const connection = await connectToCockpit(folder, process.env.WHEELHOUSE_TOKEN);
  return use(connection.client).finally(() => connection.close());
}
