import type { Peer } from './handlers';

/** What each connection has open, by the names that it gave. All of it closes with the connection. */
export class PeerViews<View extends { close(): void }> {
  readonly #byPeer = new WeakMap<Peer, Map<string, View>>();

  get(peer: Peer, name: string): View | undefined {
    return this.#byPeer.get(peer)?.get(name);
  }

  open(peer: Peer, name: string, view: View): void {
    this.close(peer, name);
    const views = this.#byPeer.get(peer) ?? new Map<string, View>();
    if (!this.#byPeer.has(peer)) peer.closed.addEventListener('abort', () => views.forEach((each) => each.close()));
    this.#byPeer.set(peer, views.set(name, view));
  }

  close(peer: Peer, name: string): void {
    this.get(peer, name)?.close();
    this.#byPeer.get(peer)?.delete(name);
  }
}
