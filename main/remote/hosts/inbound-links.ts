import { homedir } from 'node:os';
import { version } from '../../../package.json';
import { LINK_VERSION } from '../../../shared/contract/limits';
import type { linkCommands } from '../../../shared/features/hosts/feature';
import type { Failure } from '../../../shared/protocol/errors';
import { keyOf } from '../../foundation/api/dispatcher';
import type { HandlersFor, Peer } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';
import type { Receipts } from '../../foundation/store/receipts';
import type { Hosts } from './hosts';

/** A host's side: the cockpits that have this one as a host. */
export class InboundLinks {
  readonly #byCockpit = new Map<string, Peer>();
  readonly #peers = new WeakSet<Peer>();

  constructor(private readonly receipts: Receipts) {}

  includes(peer: Peer): boolean {
    return this.#peers.has(peer);
  }

  handlers(hosts: Hosts, events: EventLog): HandlersFor<typeof linkCommands> {
    return {
      'link.greet': ({ cockpit }, { peer }) => {
        this.#admit(cockpit, peer);
        return { link: LINK_VERSION, version, cockpit: hosts.cockpitId, userHome: homedir(), seq: events.lastSeq };
      },
      'link.look-up': ({ key }, { caller }) => this.receipts.lookUp(keyOf(caller, key)),
    };
  }

  /** A call may still be on its way through the old link. Once that is closed, one that is absent stays absent. */
  #admit(cockpit: string, peer: Peer): void {
    const earlier = this.#byCockpit.get(cockpit);
    if (earlier === peer) return;
    const error: Failure = {
      code: 'HOST_REPLACED',
      message: 'A newer link from the same cockpit took this one’s place.',
    };
    earlier?.send({ type: 'error', error });
    this.#peers.add(peer);
    this.#byCockpit.set(cockpit, peer);
    peer.closed.addEventListener(
      'abort',
      () => this.#byCockpit.get(cockpit) === peer && this.#byCockpit.delete(cockpit),
    );
  }
}
