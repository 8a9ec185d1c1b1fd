import type { Socket } from 'node:net';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { readLines } from '../../foundation/api/lines';
import type { CallName, HolderCall, HolderMessage, Inputs, ResultOf } from '../../terminals/holder/protocol';
import type { HeldTerminal } from './held-terminal';

// Beyond a screen with its history, which a client may still be reading.
const BEHIND_ABOVE_BYTES = 1024 * 1024;

interface Client {
  socket: Socket;
  /** How much may wait to be sent to it; null when it gets no output. */
  allowance: number | null;
  watchesTitle: boolean;
  /** For a terminal of the operator's own. */
  outsideSize: TerminalSize | null;
}

type Handlers = { [Name in CallName]: (input: Inputs[Name], client: Client) => ResultOf<Name> | void };

const send = ({ socket }: Client, message: HolderMessage): unknown => socket.write(`${JSON.stringify(message)}\n`);

/** Those who are connected to the holder: the cockpit, and `session attach`. */
export class Clients {
  readonly #all = new Set<Client>();

  readonly #handlers: Handlers = {
    write: ({ base64 }) => this.terminal.write(Buffer.from(base64, 'base64')),
    guarded: ({ input, foreground }) => this.terminal.guarded(input, foreground),
    inspect: () => {
      const { foreground, title, size, quietSince } = this.terminal;
      return { foreground, title, size, quietSince, shownOutside: this.#outsideSize !== undefined };
    },
    resize: ({ size, isOutside }, client) => {
      if (isOutside) client.outsideSize = size;
      this.terminal.resize(size);
    },
    releaseSize: () => this.terminal.resize(this.#outsideSize ?? this.terminal.size),
    setFocused: ({ focused }) => this.terminal.setFocused(focused),
    setColours: (colours) => this.terminal.colours.set(colours),
    watchTitle: ({ on }, client) => void (client.watchesTitle = on),
    read: ({ historyLines, styled }) => this.terminal.read(historyLines, styled),
    snapshot: () => this.terminal.snapshot(false),
    follow: ({ withHistory }, client) => {
      send(client, { type: 'screen', screen: this.terminal.snapshot(withHistory) });
      client.allowance = client.socket.writableLength + BEHIND_ABOVE_BYTES;
    },
    unfollow: (_input, client) => void (client.allowance = null),
  };

  constructor(private readonly terminal: HeldTerminal) {
    terminal.on('output', (text) => this.#all.forEach((client) => this.#sendOutput(client, text)));
    terminal.on('title', () => this.tell({ type: 'title' }, ({ watchesTitle }) => watchesTitle));
    terminal.on('resize', () => this.tell(this.#outdated, ({ allowance }) => allowance !== null));
  }

  /** Whether a cockpit is connected. */
  get hasCockpit(): boolean {
    return [...this.#all].some(({ outsideSize }) => outsideSize === null);
  }

  add(socket: Socket, greeting: HolderMessage): void {
    const client: Client = { socket, allowance: null, watchesTitle: false, outsideSize: null };
    socket.on('error', () => undefined).on('close', () => this.#all.delete(client));
    send(client, greeting);
    this.#all.add(client);
    readLines(socket, (line) => this.#answer(line, client));
  }

  tell(message: HolderMessage, isWanted: (client: Client) => boolean = () => true): void {
    for (const client of this.#all) if (isWanted(client)) send(client, message);
  }

  /** Resolves when each has been sent all that it was due. */
  async hangUp(): Promise<void> {
    await Promise.all([...this.#all].map(({ socket }) => new Promise((done) => socket.once('close', done).end())));
  }

  get #outsideSize(): TerminalSize | undefined {
    return [...this.#all].flatMap(({ outsideSize }) => outsideSize ?? []).at(-1);
  }

  get #outdated(): HolderMessage {
    return { type: 'outdated', size: this.terminal.size };
  }

  #answer(line: string, client: Client): void {
    let id = -1;
    try {
      const call = JSON.parse(line) as HolderCall;
      id = call.id;
      const handler = this.#handlers[call.name] as (input: object, client: Client) => unknown;
      send(client, { type: 'reply', id, value: handler(call.input, client) ?? null });
    } catch (error) {
      send(client, { type: 'reply', id, error: (error as Error).message });
    }
  }

  #sendOutput(client: Client, text: string): void {
    if (client.allowance === null) return;
    if (client.socket.writableLength <= client.allowance) return void send(client, { type: 'output', text });
    client.allowance = null;
    send(client, this.#outdated);
  }
}
