import { Client } from '../../../shared/protocol/client';
import type { DataFolder } from '../files/data-folder';
import { clientOn, openSocket } from './open-socket';

export interface Connection {
  client: Client;
  close: () => void;
}

export async function connectToCockpit(folder: DataFolder, sessionToken?: string): Promise<Connection> {
  const socket = await openSocket(folder, sessionToken);
  return { client: clientOn(socket, (send) => new Client(send)), close: () => socket.destroy() };
}

export async function withCockpit<Result>(
  folder: DataFolder,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const connection = await connectToCockpit(folder, process.env.WHEELHOUSE_TOKEN);
  return use(connection.client).finally(() => connection.close());
}
