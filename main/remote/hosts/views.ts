import type { CommandName } from '../../../shared/protocol/commands';
import type { PushedMessage } from '../../../shared/protocol/messages';
import type { Peer } from '../../foundation/api/handlers';
import { PeerViews } from '../../foundation/api/peer-views';
import type { Link } from './link';

export interface RemoteView {
  link: Link;
  /** Its name on the host, where the views of all our clients share one connection. */
  name: string;
  close(): void;
}

/** The terminals and transcripts of hosts that our clients have open. A host can draw only in those that show its own. */
export class RemoteViews {
  readonly #views = new PeerViews<RemoteView>();
  #count = 0;

  get(peer: Peer, name: string): RemoteView | undefined {
    return this.#views.get(peer, name);
  }

  open(peer: Peer, view: string, link: Link, closedBy: CommandName): RemoteView {
    const name = `${++this.#count}`;
    function pass(message: Extract<PushedMessage, { view: string }>): void {
      if (message.view === name) peer.send({ ...message, view });
    }
    function close(): void {
      link.off('pushed', pass);
      link.notify(closedBy, { view: name });
    }
    const opened = { link, name, close };
    this.#views.open(peer, view, opened);
    link.on('pushed', pass);
    return opened;
  }

  close(peer: Peer, name: string): void {
    this.#views.close(peer, name);
  }
}
