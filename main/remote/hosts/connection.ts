import type { Readable } from 'node:stream';
import { PIPE_BANNER } from '../../../shared/contract/limits';
import { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import { readLines } from '../../foundation/api/lines';
import { Timer } from '../../foundation/clock/timer';
import { log } from '../../foundation/log/log';
import type { Environment } from '../../platform/run';
import { explainExit, lastWords, unreadable } from './failures';
import { startSsh, type Destination, type Ssh } from './ssh';
import { explainWslExit, startWsl } from './wsl';

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_NOISE_LENGTH = 1024 * 1024;
const KEPT_TEXT_LENGTH = 8_000;
const HANDSHAKE_MS = 45_000;
const HEARTBEAT_MS = 5_000;
const MAX_SILENT_BEATS = 3;
// A shared ssh master that outlives this client keeps its pipes open, so their end cannot be waited for.
const LAST_WORDS_MS = 200;

/** One run of ssh or wsl.exe to a host, from its questions to its end. */
export class Connection {
  readonly client: Client;
  /** Resolves once the host's Wheelhouse is on the line. */
  readonly opened: Promise<void>;
  /** What ssh has written to its terminal. */
  prompt = '';
  /** The host's, for saying which side to update. */
  version: string | null = null;
  readonly #ssh: Ssh;
  readonly #handshake = new Timer('give a host up', () => this.#giveUp());
  readonly #heartbeat = new Timer('ask a host for a sign of life', () => this.#listen());
  #onOpen: (() => void) | null = null;
  #stderr = '';
  #noise = 0;
  #silentBeats = 0;

  constructor(
    private readonly destination: Destination,
    environment: Environment,
    onPrompt: () => void,
  ) {
    this.#ssh = (destination.wsl ? startWsl : startSsh)(destination, environment, (text) => {
      if (!this.#onOpen) return;
      this.prompt = (this.prompt + text).slice(-KEPT_TEXT_LENGTH);
      if (this.isAsking) this.#handshake.cancel();
      else this.#handshake.start(HANDSHAKE_MS);
      onPrompt();
    });
    const { process: child } = this.#ssh;
    this.client = new Client((call) => child.stdin?.write(`${JSON.stringify(call)}\n`));
    this.opened = new Promise((resolve, reject) => {
      this.#onOpen = resolve;
      void this.client.closed.then(reject);
    });
    child.stdin?.on('error', () => undefined);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.#complain(text));
    readLines(child.stdout as Readable, (line) => this.#receive(line), {
      bytes: MAX_REPLY_BYTES,
      onOversize: () => this.close(new CockpitError('TOO_LARGE', `${destination.name} sent a message of over 64 MB.`)),
    });
    child.stdout?.on('data', () => (this.#silentBeats = 0));
    child.once('error', ({ message }) => this.#complain(message));
    child.once('close', (code) => this.#onEnd(code));
    child.once('exit', (code) => setTimeout(() => this.#onEnd(code), LAST_WORDS_MS));
    this.#handshake.start(HANDSHAKE_MS);
    void this.client.closed.then(() => this.#release());
  }

  /** A question leaves the cursor behind it, and its answer ends the line. */
  get isAsking(): boolean {
    return this.#onOpen !== null && /[^\s][ \t]*$/.test(this.prompt);
  }

  type(keys: string): void {
    if (!this.isAsking)
      throw new CockpitError('NOT_ASKING', `ssh is not waiting for an answer about ${this.destination.name}.`);
    this.#ssh.type(keys);
  }

  close(reason: CockpitError): void {
    this.client.close(reason);
    this.#release();
  }

  #release(): void {
    this.#handshake.dispose();
    this.#heartbeat.dispose();
    const { process: child } = this.#ssh;
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    this.#ssh.end();
  }

  #complain(text: string): void {
    this.#stderr = (this.#stderr + text).slice(-KEPT_TEXT_LENGTH);
  }

  #receive(line: string): void {
    if (this.client.closedBy) return;
    if (this.#onOpen) return this.#skipToBanner(line);
    try {
      this.client.receive(JSON.parse(line));
    } catch (error) {
      log.warn({ host: this.destination.name, cause: (error as Error).name }, 'A host’s message was refused');
      this.close(error instanceof CockpitError ? error : unreadable(this.destination.name, this.version));
    }
  }

  /** Whatever comes before it is from a login script. */
  #skipToBanner(line: string): void {
    if (this.destination.wsl) this.#complain(`${line}\n`);
    if (line.trimEnd() === PIPE_BANNER) {
      this.#onOpen?.();
      this.#onOpen = null;
      this.#handshake.cancel();
      this.#heartbeat.start(HEARTBEAT_MS);
    } else if ((this.#noise += line.length) > MAX_NOISE_LENGTH) {
      this.close(new CockpitError('TOO_LARGE', `The login script on ${this.destination.name} printed over 1 MB.`));
    }
  }

  #giveUp(): void {
    const message = `${this.destination.name} did not answer in ${HANDSHAKE_MS / 1_000} seconds. ${lastWords(this.#stderr)}`;
    this.close(new CockpitError('HOST_UNREACHABLE', message.trim()));
  }

  /** ssh alone notices neither a frozen cockpit nor, for a long time, a network that has gone. */
  #listen(): void {
    if (this.#silentBeats === 1) this.client.call('status', {}).catch(() => undefined);
    if (this.#silentBeats++ < MAX_SILENT_BEATS) return this.#heartbeat.start(HEARTBEAT_MS);
    this.close(new CockpitError('HOST_UNREACHABLE', `${this.destination.name} has stopped answering.`));
  }

  #onEnd(code: number | null): void {
    const { name, wsl } = this.destination;
    const lost = new CockpitError('HOST_UNREACHABLE', `The connection to ${name} was lost.`);
    this.close(this.#onOpen ? (wsl ? explainWslExit : explainExit)(name, code, this.#stderr) : lost);
  }
}
