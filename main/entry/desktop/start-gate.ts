import type { Dispatcher } from '../../foundation/api/dispatcher';

type Received = Parameters<Dispatcher['receive']>;

/** Holds the page's calls back, in order, until the cockpit has come far enough to answer each. */
export class StartGate {
  readonly started: Promise<void>;
  #onStarted: () => void = () => undefined;
  #held: Received[] = [];
  #dispatcher: Dispatcher | undefined;
  #hasStarted = false;

  constructor() {
    this.started = new Promise((resolve) => (this.#onStarted = resolve));
  }

  receive(message: Received[0], context: Received[1]): void {
    // Its page has been loaded anew meanwhile.
    if (context.peer.closed.aborted) return;
    if (this.#hasStarted || this.#dispatcher?.answersWhileStarting(message))
      void this.#dispatcher?.receive(message, context);
    else this.#held.push([message, context]);
  }

  onLoaded(dispatcher: Dispatcher): void {
    this.#dispatcher = dispatcher;
    this.#release();
  }

  onStarted(): void {
    this.#hasStarted = true;
    this.#release();
    this.#onStarted();
  }

  #release(): void {
    for (const call of this.#held.splice(0)) this.receive(...call);
  }
}
