import { once } from 'node:events';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { version } from '../../../package.json';
import { MAX_MESSAGE_BYTES } from '../../../shared/contract/limits';
import { CockpitError } from '../../../shared/protocol/errors';
import { parseJson } from '../../foundation/files/files';
import { log } from '../../foundation/log/log';
import { dialServer } from './server-address';

const CALL_TIMEOUT_MS = 15_000;

const Message = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
type Message = z.infer<typeof Message>;

/** A notification, or with an id a request, from the server. */
export type ServerCall = Pick<Message, 'id' | 'params'> & { method: string };

/** A connection to a Codex app-server: JSON-RPC in WebSocket frames. */
export class Rpc {
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  readonly #waiters = new Map<Message['id'], (reply: Message) => void>();
  #nextId = 1;

  private constructor(private readonly socket: WebSocket) {}

  /** Null when nothing listens there. */
  static async connect(path: string, onCall: (call: ServerCall, rpc: Rpc) => void): Promise<Rpc | null> {
    const socket = await dialServer(path, { handshakeTimeout: CALL_TIMEOUT_MS }).catch(() => null);
    if (!socket) return null;
    const rpc = new Rpc(socket);
    socket.on('error', () => undefined).on('close', () => rpc.close());
    socket.on('message', (data: Buffer) => {
      const message = data.length > MAX_MESSAGE_BYTES ? null : parseJson(data.toString(), Message);
      if (!message) log.warn('Refused a message from Codex that was malformed or larger than 16 MB');
      else if (message.method) onCall({ ...message, method: message.method }, rpc);
      else rpc.#waiters.get(message.id)?.(message);
    });
    try {
      await once(socket, 'open');
      await rpc.call(
        'initialize',
        { clientInfo: { name: 'wheelhouse', version }, capabilities: { experimentalApi: true } },
        z.unknown(),
      );
      rpc.#send({ method: 'initialized' });
      return rpc;
    } catch {
      rpc.close();
      return null;
    }
  }

  async call<Result>(method: string, params: object, schema: z.ZodType<Result>): Promise<Result> {
    const id = this.#nextId++;
    let timer: NodeJS.Timeout | undefined;
    const reply = await new Promise<Message>((resolve) => {
      if (this.closed.aborted) return resolve({ error: { message: 'the connection is closed' } });
      timer = setTimeout(() => resolve({ error: { message: 'it did not answer' } }), CALL_TIMEOUT_MS);
      this.#waiters.set(id, resolve);
      this.#send({ id, method, params });
    });
    clearTimeout(timer);
    this.#waiters.delete(id);
    const result = schema.safeParse(reply.result);
    if (!reply.error && result.success) return result.data;
    throw new CockpitError(
      'AGENT_FAILED',
      `Codex’s ${method} failed: ${reply.error?.message ?? 'Wheelhouse cannot read its reply'}`,
    );
  }

  respond(id: ServerCall['id'], result: object): void {
    this.#send({ id, result });
  }

  close(): void {
    this.socket.terminate();
    for (const waiter of this.#waiters.values()) waiter({ error: { message: 'the connection closed' } });
    this.#closing.abort();
  }

  #send(message: Message): void {
    if (!this.closed.aborted) this.socket.send(JSON.stringify(message));
  }
}
