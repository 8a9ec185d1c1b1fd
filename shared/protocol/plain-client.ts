import type { CommandName, InputOf, OutputOf } from './commands';
import { CockpitError } from './errors';
import type { Call, PushedMessage, ServerMessage } from './messages';

export type CallParts = Pick<Call, 'input' | 'key' | 'host' | 'device'>;

interface Waiter {
  resolve(value: unknown): void;
  reject(error: CockpitError): void;
}

/**
 * The typed side of a connection. The transport feeds `receive` and calls `close`. It takes what it is sent on trust,
 * which only the CLI does, with its own cockpit. All others use `Client`.
 */
export class PlainClient {
  /** Resolves to the reason, once the connection has ended. */
  readonly closed: Promise<CockpitError>;
  #onClosed: (reason: CockpitError) => void = () => undefined;
  readonly #send: (call: Call) => void;
  readonly #waiters = new Map<number, Waiter>();
  readonly #listeners = new Set<(message: PushedMessage) => void>();
  #nextId = 1;
  #closedBy: CockpitError | null = null;

  constructor(send: (call: Call) => void) {
    this.#send = send;
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
  }

  get closedBy(): CockpitError | null {
    return this.#closedBy;
  }

  call<Name extends CommandName>(name: Name, input: InputOf<Name>, key?: string): Promise<OutputOf<Name>> {
    return this.request(name, { input, key });
  }

  /** For calls that are to run on a host though no id names it, such as those about a folder. */
  at(host: string | undefined): Pick<PlainClient, 'call'> {
    return { call: (name, input, key) => this.request(name, { input, key, host }) };
  }

  async request<Name extends CommandName>(name: Name, rest: CallParts): Promise<OutputOf<Name>> {
    if (this.#closedBy) throw this.#closedBy;
    const id = this.#nextId++;
    const value = await new Promise((resolve, reject) => {
      this.#waiters.set(id, { resolve, reject });
      this.#send({ type: 'call', id, name, ...rest });
    });
    return value as OutputOf<Name>;
  }

  /** For keystrokes and acknowledgements, where a reply would double the traffic. */
  notify<Name extends CommandName>(name: Name, input: InputOf<Name>, host?: string): void {
    if (!this.#closedBy) this.#send({ type: 'call', name, input, host });
  }

  listen(listener: (message: PushedMessage) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  receive(raw: unknown): void {
    const message = raw as ServerMessage;
    if (message.type === 'result') {
      this.#take(message.id)?.resolve(message.value);
    } else if (message.type === 'error') {
      const error = new CockpitError(message.error.code, message.error.message, message.error.details);
      if (message.id === undefined) this.close(error);
      else this.#take(message.id)?.reject(error);
    } else {
      this.#tell(message);
    }
  }

  close(error = new CockpitError('DISCONNECTED', 'The connection to Wheelhouse closed before it answered.')): void {
    this.#onClosed((this.#closedBy ??= error));
    for (const waiter of this.#waiters.values()) waiter.reject(this.#closedBy);
    this.#waiters.clear();
  }

  /** Every listener hears it. The first failure then goes to the transport, which logs it or ends the connection. */
  #tell(message: PushedMessage): void {
    const failures: unknown[] = [];
    for (const listener of this.#listeners) {
      try {
        listener(message);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  #take(id: number): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    return waiter;
  }
}
