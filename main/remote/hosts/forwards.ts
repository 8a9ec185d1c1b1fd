import type { Readable } from 'node:stream';
import { PIPE_BANNER } from '../../../shared/contract/limits';
import { CockpitError } from '../../../shared/protocol/errors';
import { tryPort } from '../../foundation/api/free-port';
import { readLines } from '../../foundation/api/lines';
import type { Environment } from '../../platform/run';
import { lastWords } from './failures';
import type { Link } from './link';
import { startForward } from './ssh';

const START_MS = 30_000;
const MAX_FORWARDS = 32;
const MAX_LINE_BYTES = 1024 * 1024;

interface Forward {
  link: Link;
  /** The port on this machine, once ssh listens on it. */
  ready: Promise<number>;
  stop: AbortController;
}

/** Hosts' ports that can be reached on this machine's loopback, each through an ssh of its own. */
export class Forwards {
  readonly #open = new Map<string, Forward>();

  constructor(private readonly environment: Environment) {}

  open(link: Link, port: number): Promise<number> {
    const key = `${link.name} ${port}`;
    const known = this.#open.get(key);
    if (known) return known.ready;
    if (link.state !== 'connected') throw link.offline();
    // WSL itself shows a distribution's ports on this machine's loopback.
    if (link.destination.wsl) return Promise.resolve(port);
    if (this.#open.size >= MAX_FORWARDS)
      throw new CockpitError('TOO_LARGE', `${MAX_FORWARDS} ports are forwarded already. Stop one with --stop.`);
    const stop = new AbortController();
    stop.signal.addEventListener('abort', () => this.#open.delete(key));
    const ready = this.#start(link, port, stop);
    this.#open.set(key, { link, ready, stop });
    return ready;
  }

  stop({ name }: Link, port: number): void {
    this.#open.get(`${name} ${port}`)?.stop.abort();
  }

  /** Those of one host, or all. */
  close(only?: Link): void {
    for (const { link, stop } of this.#open.values()) if (!only || link === only) stop.abort();
  }

  async #start({ name, destination }: Link, port: number, stop: AbortController): Promise<number> {
    // The same number where it is free, since an app may name its own address.
    const local = (await tryPort(port)) ?? (await tryPort(0)) ?? port;
    const child = startForward(destination, this.environment, local, port);
    const end = (): void => stop.abort();
    const timer = setTimeout(end, START_MS);
    let stderr = '';
    return new Promise((resolve, reject) => {
      function onStop(): void {
        clearTimeout(timer);
        child.stdin?.destroy();
        child.kill();
        const advice = `If ssh has to ask you something, forward it yourself:\n  ssh -N -L ${port}:localhost:${port} ${name}`;
        reject(
          new CockpitError(
            'FORWARD_FAILED',
            `Port ${port} of ${name} was not forwarded. ${lastWords(stderr)}\n${advice}`,
          ),
        );
      }
      // ssh has set its forwards up by the time that the command on the host answers.
      function onLine(line: string): void {
        if (line.trimEnd() !== PIPE_BANNER) return;
        clearTimeout(timer);
        if (stderr.includes(`cannot listen to port: ${local}`)) end();
        else resolve(local);
      }
      child.once('error', end).once('close', end);
      child.stdin?.on('error', end);
      child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-2_000)));
      readLines(child.stdout as Readable, onLine, { bytes: MAX_LINE_BYTES, onOversize: end });
      if (stop.signal.aborted) onStop();
      else stop.signal.addEventListener('abort', onStop);
    });
  }
}
