import type { NamedDevice } from '../../../shared/contract/origin';
import type { CommandName } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { ParsedCall, Route } from '../../foundation/api/dispatcher';
import type { Peer } from '../../foundation/api/handlers';
import type { Hosts } from './hosts';
import type { Link } from './link';
import { marked, withHosts } from './lists';
import { unqualify } from './qualify';
import { RemoteViews } from './views';
import type { InboundLinks } from './inbound-links';
import { writeOnce } from './write';

/** Sends each of the operator's calls to the one cockpit that has authority over what it names. */
export class Router {
  readonly #views = new RemoteViews();

  constructor(
    private readonly hosts: Hosts,
    private readonly inboundLinks: InboundLinks,
  ) {}

  readonly route: Route = (call, { caller, peer }, next) => {
    const { command, host } = call;
    const here = (): unknown => next(call);
    if (caller.kind !== 'operator' || this.inboundLinks.includes(peer)) return here();
    if (command.stream) return this.#routeView(call, peer, here);
    // A mistyped host is named as such, and not as a session that is missing.
    const isHost = (name: string, kind: string): boolean =>
      kind === 'session' && !host ? Boolean(this.hosts.get(name)) : this.hosts.has(name);
    const { input, hosts: named } = unqualify(command.input, call.input, isHost);
    const places = host ? [...new Set([host, ...named.map((each) => each ?? host)])] : named;
    const [target] = places;
    const gathered = typeof command.hosts === 'object' && !('replicaOf' in command.hosts) ? command.hosts : null;
    const spansHosts =
      command.hosts === 'across' ? !host && places.length > 1 : gathered !== null && 'spansHosts' in gathered;
    if (places.length > 1 && !spansHosts) {
      const where = places.map((each) => each ?? 'this machine').join(' and ');
      throw new CockpitError('HOSTS_MIXED', `Those ids belong to ${where}. Only "task assign" works across hosts.`);
    }
    if (target && !spansHosts) return this.#forward(this.hosts.get(target), call, input, caller.device);
    const links = this.hosts.all();
    return gathered && host === undefined && links.length > 0 ? withHosts(here, call, gathered, links, peer) : here();
  };

  #forward(link: Link, { name, command, key, input: given }: ParsedCall, input: object, device?: NamedDevice): unknown {
    const { hosts, writes } = command;
    if (hosts === 'here')
      throw new CockpitError(
        'NOT_SUPPORTED',
        `${name.replace('.', ' ')} works only on this machine, not on ${link.name}.`,
      );
    if (link.state !== 'connected' && typeof hosts === 'object' && 'replicaOf' in hosts) {
      const copy = link.replica.list(hosts.replicaOf).find(({ id }) => Object.values(given).includes(id));
      if (copy) return marked(link, copy);
    }
    return writes ? writeOnce(link, this.hosts.cockpitId, name, input, { key, device }) : link.call(name, input);
  }

  #routeView(
    { name, command: { stream, input: schema }, input: given, isAwaited }: ParsedCall,
    peer: Peer,
    here: () => unknown,
  ): unknown {
    const view = String(given.view);
    let remote = this.#views.get(peer, view);
    let input: object = given;
    if (stream !== 'use') this.#views.close(peer, view);
    if (stream === 'close') return remote ? {} : here();
    if (typeof stream === 'object') {
      const named = unqualify(schema, given, () => true);
      const [host] = named.hosts;
      remote = host ? this.#views.open(peer, view, this.hosts.get(host), stream.closedBy as CommandName) : undefined;
      input = named.input;
    }
    if (!remote) return here();
    const sent = { ...input, view: remote.name };
    // Keys that find the link down are dropped, never kept for later.
    return isAwaited ? remote.link.call(name, sent) : remote.link.notify(name, sent);
  }
}
