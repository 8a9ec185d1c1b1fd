import { EventEmitter } from 'node:events';
import { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { CockpitError } from '../../../shared/protocol/errors';
import { readLines } from '../../foundation/api/lines';
import { dial } from '../../foundation/api/named-pipe';
import { parseJson } from '../../foundation/files/files';
import { isAlive } from '../../platform/processes';
import {
  HOLDER_PROTOCOL,
  HolderMessage,
  RESULTS,
  type CallName,
  type HolderCall,
  type HolderRecord,
  type Inputs,
  type ResultOf,
} from './protocol';

const TIMEOUT_MS = 10_000;
const RETRY_MS = 20;

export const terminalEnded = (): CockpitError => new CockpitError('TERMINAL_NOT_READY', 'The terminal has ended.');

/** One connection to a terminal holder. */
export class HolderLink extends EventEmitter<{ message: [HolderMessage]; close: [] }> {
  /** Resolves with the first process's pid, once the holder has said that it is the one on record. */
  readonly greeted: Promise<number>;
  readonly #calls = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  #lastId = 0;

  private constructor(
    private readonly socket: Socket,
    private readonly record: HolderRecord,
  ) {
    super();
    this.greeted = this.#awaitReply(0).then(Number);
    this.greeted.catch(() => undefined);
    readLines(socket, (line) => this.#onMessage(parseJson(line, HolderMessage)));
    socket.on('error', () => undefined);
    socket.on('close', () => {
      for (const call of this.#calls.values()) call.reject(terminalEnded());
      this.emit('close');
    });
  }

  /** Null when the holder is gone. It remakes a socket that was removed. */
  static async open(record: HolderRecord): Promise<HolderLink | null> {
    const end = performance.now() + TIMEOUT_MS;
    for (; await isAlive(record.holder); await delay(RETRY_MS)) {
      if (record.protocol !== HOLDER_PROTOCOL)
        throw new CockpitError(
          'TERMINAL_NOT_READY',
          'A newer version of Wheelhouse started this terminal. Update Wheelhouse to use it.',
        );
      const reached = await dial(record.socket).catch((error: NodeJS.ErrnoException) => error);
      if (reached instanceof Socket) return new HolderLink(reached, record);
      if (!['ENOENT', 'ECONNREFUSED', 'EAGAIN'].includes(reached.code ?? '')) throw reached;
      if (performance.now() > end) throw HolderLink.#silent(record);
    }
    return null;
  }

  static #silent({ holder }: HolderRecord): CockpitError {
    return new CockpitError(
      'TERMINAL_NOT_READY',
      `The process that holds this terminal, pid ${holder.pid}, does not answer.`,
    );
  }

  /** Calls are sent at once, and carried out in that order. */
  async call<Name extends CallName>(name: Name, input: Inputs[Name]): Promise<ResultOf<Name>> {
    if (this.socket.destroyed) throw terminalEnded();
    const id = ++this.#lastId;
    this.socket.write(`${JSON.stringify({ id, name, input } satisfies HolderCall<Name>)}\n`);
    return RESULTS[name].parse(await this.#awaitReply(id)) as ResultOf<Name>;
  }

  close(): void {
    this.socket.destroy();
  }

  #awaitReply(id: number): Promise<unknown> {
    let timer: NodeJS.Timeout;
    return new Promise((resolve, reject) => {
      this.#calls.set(id, { resolve, reject });
      timer = setTimeout(() => reject(HolderLink.#silent(this.record)), TIMEOUT_MS).unref();
    }).finally(() => {
      clearTimeout(timer);
      this.#calls.delete(id);
    });
  }

  #onMessage(message: HolderMessage | null): void {
    if (message?.type === 'hello') {
      if (message.name === this.record.name) this.#calls.get(0)?.resolve(message.rootPid);
      else this.close();
    } else if (message?.type === 'reply') {
      const call = this.#calls.get(message.id);
      if (message.error === undefined) call?.resolve(message.value);
      else call?.reject(new CockpitError('TERMINAL_NOT_READY', message.error));
    } else if (message) this.emit('message', message);
  }
}
