import type { Socket } from 'node:net';
import { PROTOCOL_VERSION } from '../../../shared/contract/limits';
import type { Caller } from '../../../shared/contract/origin';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { Hello, type ServerMessage } from '../../../shared/protocol/messages';
import { log } from '../log/log';
import type { Dispatcher } from './dispatcher';
import type { Peer } from './handlers';

const MAX_UNSENT_BYTES = 128 * 1024 * 1024;

/** Resolves to the caller that a credential names, or throws. */
export type Authenticate = (hello: Hello, peer: Peer) => Promise<Caller> | Caller;

/** One connection that carries JSON texts. */
interface Wire {
  write(text: string): void;
  end(): void;
  transport: Socket;
}

function encode(message: ServerMessage): string {
  return JSON.stringify(
    'bytes' in message ? { ...message, bytes: Buffer.from(message.bytes).toString('base64') } : message,
  );
}

function decode(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new CockpitError('INVALID_INPUT', 'A message was not JSON.');
  }
}

/** The protocol over a socket: a hello with a credential, then calls. */
export class SocketConnection implements Peer {
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  #caller: Promise<Caller> | undefined;

  constructor(
    private readonly wire: Wire,
    private readonly dispatcher: Dispatcher,
    private readonly authenticate: Authenticate,
  ) {}

  receive(text: string): void {
    const handled = this.#caller
      ? this.#caller.then((caller) =>
          this.closed.aborted ? undefined : this.dispatcher.receive(decode(text), { caller, peer: this }),
        )
      : (this.#caller = this.#greet(text));
    handled.catch((error: unknown) => this.refuse(error));
  }

  send(message: ServerMessage): void {
    if (this.closed.aborted) return;
    if (this.wire.transport.writableLength > MAX_UNSENT_BYTES) {
      log.warn('Dropped a connection that does not read');
      this.wire.transport.destroy();
      return this.close();
    }
    this.wire.write(encode(message));
    if (message.type !== 'error' || message.id !== undefined) return;
    log.warn(message.error, 'Refused a connection');
    this.wire.end();
    this.close();
  }

  drained(): Promise<void> {
    return new Promise((resolve) => this.wire.transport.write('', () => resolve()));
  }

  refuse(error: unknown): void {
    this.send({ type: 'error', error: toFailure(error) });
  }

  close(): void {
    this.#closing.abort();
  }

  async #greet(text: string): Promise<Caller> {
    const hello = Hello.safeParse(decode(text)).data;
    if (!hello) throw new CockpitError('UNAUTHORIZED', 'The first message must be a hello with a token.');
    if (hello.protocol !== PROTOCOL_VERSION) {
      throw new CockpitError(
        'PROTOCOL_MISMATCH',
        `This cockpit speaks protocol ${PROTOCOL_VERSION}, not ${hello.protocol}. Use the same version of Wheelhouse on both sides.`,
      );
    }
    return this.authenticate(hello, this);
  }
}
