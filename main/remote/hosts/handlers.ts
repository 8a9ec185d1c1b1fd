import type { hostCommands } from '../../../shared/features/hosts/feature';
import type { CockpitEvent } from '../../../shared/protocol/events';
import { asLists } from '../../../shared/protocol/replica';
import type { HandlersFor, Peer } from '../../foundation/api/handlers';
import type { Environment } from '../../platform/run';
import type { Forwards } from './forwards';
import type { Hosts } from './hosts';
import type { Link } from './link';
import { configuredNames } from './ssh-config';
import { distributions } from './wsl';

function follow(hosts: Hosts, peer: Peer, withRecords: boolean): void {
  const onState = (link: Link): void => peer.send({ type: 'host', name: link.name, host: link.describe() });
  const onRemoved = ({ name }: Link): void => peer.send({ type: 'host', name, host: null });
  function onEvent({ name }: Link, event: CockpitEvent): void {
    if (withRecords) peer.send({ type: 'host-event', name, event });
  }
  function onReplaced(link: Link): void {
    const records = withRecords ? asLists(link.replica.records) : undefined;
    peer.send({ type: 'host', name: link.name, host: link.describe(), records });
  }
  hosts.all().forEach(onReplaced);
  hosts.on('state', onState).on('replaced', onReplaced).on('removed', onRemoved).on('event', onEvent);
  peer.closed.addEventListener('abort', () =>
    hosts.off('state', onState).off('replaced', onReplaced).off('removed', onRemoved).off('event', onEvent),
  );
}

export function hostHandlers(
  hosts: Hosts,
  forwards: Forwards,
  environment: Environment,
): HandlersFor<typeof hostCommands> {
  return {
    'host.add': ({ name, interactive = false, ...how }, { peer }) =>
      hosts.add(name, how, { interactive, gone: peer.closed }),
    'host.connect': ({ name, interactive = false }, { peer }) =>
      hosts.connect(hosts.get(name), { interactive, gone: peer.closed }),
    'host.list': () => hosts.all().map((link) => link.describe()),
    'host.remove': ({ name }) => hosts.remove(name),
    'host.forward': async ({ name, port, stop }) => {
      if (stop) forwards.stop(hosts.get(name), port);
      // Not localhost, which may lead to a server of this machine on ::1.
      return { url: stop ? null : `http://127.0.0.1:${await forwards.open(hosts.get(name), port)}` };
    },
    'host.suggest': async ({ wsl }) =>
      (await (wsl ? distributions(environment) : configuredNames())).filter((name) => !hosts.has(name)),
    'host.type': ({ name, keys }) => {
      hosts.get(name).type(keys);
      return {};
    },
    'host.follow': ({ records }, { peer }) => {
      follow(hosts, peer, records);
      return { names: hosts.all().map(({ name }) => name) };
    },
  };
}
