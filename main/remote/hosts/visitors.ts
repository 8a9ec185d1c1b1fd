import { homedir } from 'node:os';
import { version } from '../../../package.json';
import type { Command } from '../../../shared/contract/command';
import { LINK_VERSION } from '../../../shared/contract/limits';
import { commands } from '../../../shared/features';
import type { linkCommands } from '../../../shared/features/hosts/commands';
import type { ParsedCall } from '../../foundation/api/dispatcher';
import type { HandlersFor, Peer } from '../../foundation/api/handlers';
import type { Receipts } from '../../foundation/api/receipts';
import type { EventLog } from '../../foundation/events/event-log';
import type { Hosts } from './hosts';

const receiptOf = (key: string): string => `operator:${key}`;

/** A host's side: the cockpits that have this one as a host. */
export class Visitors {
  readonly #byCockpit = new Map<string, Peer>();
  readonly #peers = new WeakSet<Peer>();

  constructor(private readonly receipts: Receipts) {}

  /** Runs a visitor's call so that it can be looked up, also if its command keeps no receipt. */
  serve({ name, key }: ParsedCall, run: () => unknown): unknown {
    const keepsNone = (commands[name] as Command).writes === 'ownKeys';
    return keepsNone && key !== undefined ? this.receipts.note(receiptOf(key), run) : run();
  }

  includes(peer: Peer): boolean {
    return this.#peers.has(peer);
  }

  handlers(hosts: Hosts, events: EventLog): HandlersFor<typeof linkCommands> {
    return {
      'link.greet': ({ cockpit }, { peer }) => {
        this.#admit(cockpit, peer);
        return { link: LINK_VERSION, version, cockpit: hosts.cockpitId, userHome: homedir(), seq: events.lastSeq };
      },
      'link.look-up': ({ key }) => this.receipts.lookUp(receiptOf(key)),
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
