import { PlainClient } from '../../../shared/protocol/plain-client';
import { clientOn, openSocket } from '../../foundation/api/open-socket';
import { dataFolder } from '../../foundation/files/data-folder';

/** The CLI has no schemas, so it asks the cockpit to parse each result with the command's own. */
export async function withClient<Result>(use: (client: PlainClient) => Promise<Result>): Promise<Result> {
  const socket = await openSocket(dataFolder(), process.env.WHEELHOUSE_TOKEN);
  const client = clientOn(socket, (send) => new PlainClient((call) => send({ ...call, parseResult: true })));
  return use(client).finally(() => socket.destroy());
}
