import type { Command } from '../../../shared/contract/command';
import { CockpitError } from '../../../shared/contract/errors';
import { hostOf } from '../../../shared/contract/ids';
import type { NamedDevice } from '../../../shared/contract/origin';
import { commands, type CommandName, type InputOf } from '../../../shared/features';
import type { ParsedCall, Route } from '../../foundation/api/dispatcher';
import type { CallContext } from '../../foundation/api/handlers';
import type { Hosts } from './hosts';
import type { Link } from './link';
import { marked, MERGES } from './lists';
import { unqualify } from './qualify';
import { RemoteViews } from './views';
import type { Visitors } from './visitors';
import { writeOnce } from './write';

type AnyInput = InputOf<CommandName>;
type Merge = (
  own: () => Promise<unknown>,
  input: object,
  links: Link[],
  warn: (message: string) => void,
) => Promise<unknown>;

/** Sends each of the operator's calls to the one cockpit that has authority over what it names. */
export class Router {
  readonly #views = new RemoteViews();

  constructor(
    private readonly hosts: Hosts,
    private readonly visitors: Visitors,
  ) {}

  readonly route: Route = (call, context, here) => {
    // An agent, an integration or another cockpit never reaches a host through this one.
    if (context.caller.kind !== 'operator' || this.visitors.includes(context.peer)) {
      if (!call.host) return context.caller.kind === 'operator' ? this.visitors.serve(call, here) : here();
      throw new CockpitError('FORBIDDEN', 'Only this cockpit’s own operator may reach its hosts.');
    }
    if ('view' in call.input) return this.#routeView(call, context, here);

    const { name, host } = call;
    const meant = hostOf('session' in call.input ? String(call.input.session) : '');
    // A mistyped host is named as such, and not as a session that is missing.
    if (meant && !host) this.hosts.get(meant);
    const merge = MERGES[name] as Merge | undefined;
    const { input, hosts: named } = unqualify(call.input, (each) => this.hosts.has(each));
    const places = host ? [...new Set([host, ...named.map((each) => each ?? host)])] : named;
    const [target] = places;
    const spansHosts = name === 'terminal.previews' || (name === 'task.assign' && !host && places.length > 1);
    if (places.length > 1 && !spansHosts) {
      const where = places.map((each) => each ?? 'this machine').join(' and ');
      throw new CockpitError('HOSTS_MIXED', `That names records of ${where}. Only "task assign" works across hosts.`);
    }
    if (target && !spansHosts) return this.#forward(this.hosts.get(target), call, input, context.caller.device);
    const links = this.hosts.all();
    return merge && host === undefined && links.length > 0
      ? merge(
          () => Promise.resolve(here()),
          call.input,
          links,
          (message) => context.peer.send({ type: 'warning', message }),
        )
      : here();
  };

  #forward(link: Link, { name, key, input: given }: ParsedCall, input: object, device?: NamedDevice): unknown {
    const { hosts, writes } = commands[name] as Command;
    if (hosts === 'none')
      throw new CockpitError(
        'NOT_SUPPORTED',
        `${name.replace('.', ' ')} works only on this machine, not on ${link.name}.`,
      );
    const copy = name === 'session.show' && link.replica.records.sessions[(given as { session: string }).session];
    if (copy && link.state !== 'connected') return marked(link, copy);
    return writes
      ? writeOnce(link, this.hosts.cockpitId, name, input as AnyInput, { key, device })
      : link.call(name, input as AnyInput);
  }

  #routeView({ name, input, isAwaited }: ParsedCall, { peer }: CallContext, here: () => unknown): unknown {
    const { view, sessionId } = input as { view: string; sessionId?: string };
    const [kind, verb] = name.split('.') as ['terminal' | 'transcript', string];
    const wasRemote = this.#views.get(peer, view) !== undefined;
    if (verb === 'open' || verb === 'close') this.#views.close(peer, view);
    if (verb === 'close') return wasRemote ? {} : here();

    const host = hostOf(sessionId ?? '');
    const remote = host ? this.#views.open(peer, view, this.hosts.get(host), kind) : this.#views.get(peer, view);
    if (!remote) return here();
    const { link } = remote;
    const sent = { ...unqualify(input, (each) => each === link.name).input, view: remote.name } as AnyInput;
    // Keys that find the link down are dropped, never kept for later.
    return isAwaited ? link.call(name, sent) : link.notify(name, sent);
  }
}
