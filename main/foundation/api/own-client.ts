import { Client } from '../../../shared/protocol/client';
import { inBackground } from '../log/log';
import type { Dispatcher } from './dispatcher';
import type { Peer } from './handlers';

/** A connection from within this process, for a part that must see all that a window sees. */
export function ownClient(dispatcher: Dispatcher): Client {
  const closing = new AbortController();
  const peer: Peer = { closed: closing.signal, send: (message) => client.closedBy ?? client.receive(message) };
  const client: Client = new Client((call) =>
    inBackground('make a call', dispatcher.receive(call, { caller: { kind: 'operator' }, peer })),
  );
  void client.closed.then(() => closing.abort());
  return client;
}
