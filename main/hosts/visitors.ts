import { homedir } from 'node:os';
import { version } from '../../package.json';
import type { linkCommands } from '../../shared/commands/hosts';
import { LINK_VERSION } from '../../shared/limits';
import type { HandlersFor, Peer } from '../api/handlers';
import type { Receipts } from '../api/receipts';
import type { EventLog } from '../events/event-log';
import type { Hosts } from './hosts';

/** A host's side: the cockpits that have this one as a host. */
export class Visitors {
  readonly #byCockpit = new Map<string, Peer>();
  readonly #peers = new WeakSet<Peer>();

  includes(peer: Peer): boolean {
    return this.#peers.has(peer);
  }

  handlers(hosts: Hosts, events: EventLog, receipts: Receipts): HandlersFor<typeof linkCommands> {
    return {
      'link.greet': ({ cockpit }, { peer }) => {
        this.#admit(cockpit, peer);
        return { link: LINK_VERSION, version, cockpit: hosts.cockpitId, userHome: homedir(), seq: events.lastSeq };
      },
      'link.look-up': ({ key }) => receipts.lookUp(`operator:${key}`),
    };
  }

  /** A call may still be on its way through the old link. Once that is closed, one that is absent stays absent. */
  #admit(cockpit: string, peer: Peer): void {
    const earlier = this.#byCockpit.get(cockpit);
    if (earlier === peer) return;
    const error = { code: 'HOST_REPLACED', message: 'A newer link from the same cockpit took this one’s place.' };
    earlier?.send({ type: 'error', error });
    this.#peers.add(peer);
    this.#byCockpit.set(cockpit, peer);
    peer.closed.addEventListener(
      'abort',
      () => this.#byCockpit.get(cockpit) === peer && this.#byCockpit.delete(cockpit),
    );
  }
}
