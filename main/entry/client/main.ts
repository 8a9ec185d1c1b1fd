// What the package exports as `wheelhouse/client`. `scripts/client-types.mjs` writes its types.
import type { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import type { LoggedEvent } from '../../../shared/protocol/events';
import { connectToCockpit } from '../../foundation/api/connect';
import { dataFolder } from '../../foundation/files/data-folder';

export { CockpitError };

interface Wheelhouse extends Pick<Client, 'call' | 'closed'> {
  onEvent(listener: (event: LoggedEvent) => void): () => void;
  close(): void;
}

export async function connect({
  token = process.env.WHEELHOUSE_TOKEN,
  home = process.env.WHEELHOUSE_HOME,
}: { token?: string; home?: string } = {}): Promise<Wheelhouse> {
  // Without one it would connect as the operator.
  if (!token) throw new CockpitError('UNAUTHORIZED', 'Give an integration’s token, or set WHEELHOUSE_TOKEN.');
  const { client, close } = await connectToCockpit(dataFolder({ WHEELHOUSE_HOME: home }), token);
  // A token that is refused fails here, and not at some later call.
  await client.call('capabilities', {});
  return {
    call: (...args) => client.call(...args),
    closed: client.closed,
    onEvent: (listener) => client.listen((message) => message.type === 'event' && listener(message)),
    close,
  };
}
