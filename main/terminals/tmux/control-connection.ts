import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { CockpitError } from '../../../shared/protocol/errors';
import { startClean } from '../../platform/start';
import { withoutLeak } from './capture';
import { ControlParser, type ControlEvents } from './control-parser';
import { commandLine, type TmuxCommand } from './quote';

/** A server, and the binary to talk to it with: a client of another version can hang or kill it. */
export interface TmuxAddress {
  program: string;
  socket: string;
}

export interface ConnectionListener extends Pick<ControlEvents, 'output' | 'notification'> {
  /** The connection ended by itself. */
  closed(): void;
  /** The server answers again after requests had timed out, whose replies went unused. */
  resumed(): void;
}

interface Request {
  expected: number;
  replies: string[][];
  succeed(replies: string[][]): void;
  fail(error: Error): void;
}

/** Counted in ticks, so that a sleep or a busy moment of our own is not taken for tmux's silence. */
const TIMEOUT_SECONDS = 10;

export const tmuxTimeout = (socket: string): CockpitError =>
  new CockpitError(
    'TMUX_TIMEOUT',
    `The tmux server at ${socket} does not answer. If its process was stopped, let it go on with "kill -CONT".`,
  );

// If the app dies, the second `cat` goes on draining the client. Otherwise a flooding pane would block for good.
const DRAINED = '"$@" | { cat; cat >/dev/null; }';

/** One control-mode client. It starts with all output off, and does not affect any window's size. */
export class ControlConnection {
  readonly #client: ChildProcessWithoutNullStreams;
  readonly #fences = { command: randomUUID(), request: randomUUID() };
  readonly #buffer = `wheelhouse-${randomUUID()}`;
  readonly #requests: Request[] = [];
  #closed = false;
  #complaint = '';
  #silentSeconds = 0;
  #watchdog: NodeJS.Timeout | undefined;

  constructor(
    private readonly address: TmuxAddress,
    session: string,
    listener: ConnectionListener,
  ) {
    const attach = ['-u', '-N', '-S', address.socket, '-C', 'attach', '-E', '-f', 'no-output,ignore-size'];
    this.#client = startClean('/bin/sh', ['-c', DRAINED, 'sh', address.program, ...attach, '-t', session], {
      detached: true,
      env: { PATH: `${process.env.PATH}:/usr/bin:/bin` },
      stdio: ['pipe', 'pipe', 'pipe'],
    }) as ChildProcessWithoutNullStreams;
    // tmux reads commands from the start, and can run them before the attach, when many of them fail.
    this.#client.stdin.cork();
    const parser = new ControlParser(this.#fences, {
      output: (pane, bytes) => listener.output(pane, bytes),
      notification: (line) => {
        if (line.startsWith('%session-changed ')) this.#client.stdin.uncork();
        // tmux says why it refuses the attach here, and not on stderr.
        else if (this.#client.stdin.writableCorked && !line.startsWith('%')) this.#complaint += line;
        listener.notification(line);
      },
      reply: (lines) => {
        const request = this.#requests[0];
        if (request && request.replies.push(lines) === request.expected) request.succeed(request.replies);
      },
      failure: (message) => this.#requests[0]?.fail(new CockpitError('TMUX_FAILED', `tmux: ${message}`)),
      requestEnded: () => this.#requests.shift(),
    });
    const ended = (): void => {
      if (this.#closed) return;
      this.close();
      listener.closed();
    };
    this.#client.stdout.on('data', (chunk: Buffer) => {
      const hadTimedOut = this.#hasTimedOut;
      this.#silentSeconds = 0;
      parser.push(chunk);
      if (hadTimedOut) listener.resumed();
    });
    this.#client.stderr.setEncoding('utf8').on('data', (text: string) => (this.#complaint += text));
    // A broken pipe is followed by `close`.
    this.#client.stdin.on('error', () => undefined);
    this.#client.on('error', ended).on('close', ended);
  }

  /**
   * Runs commands with nothing in between, and resolves to the lines that each printed. `onReplies` is called at
   * their exact place in the stream, before any later output.
   */
  request(commands: TmuxCommand[], onReplies?: (replies: string[][]) => void): Promise<string[][]> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(this.#gone());
      // Not sent, or it would take effect long after its caller was told that it failed.
      if (this.#hasTimedOut) return reject(tmuxTimeout(this.address.socket));
      this.#watchdog ??= setInterval(() => this.#tick(), 1_000).unref();
      const { sent, repliesFrom } = withoutLeak(commands, this.#buffer);
      const succeed = (raw: string[][]): void => {
        const replies = repliesFrom(raw);
        onReplies?.(replies);
        resolve(replies);
      };
      this.#requests.push({ expected: sent.length, replies: [], succeed, fail: reject });
      const fenced = sent.map((command) => `${commandLine(command)} ; display -p ${this.#fences.command}`);
      // An error ends its line, so the last fence has a line of its own.
      this.#client.stdin.write(`${fenced.join(' ; ')}\ndisplay -p ${this.#fences.request}\n`);
    });
  }

  async run(...command: TmuxCommand): Promise<string[]> {
    return (await this.request([command]))[0] ?? [];
  }

  close(): void {
    this.#closed = true;
    const { stdin, pid, exitCode, signalCode } = this.#client;
    // A client that hangs as it attaches, as on an older server, would never notice the end of its input.
    if (pid && stdin.writableCorked && this.#hasTimedOut && (exitCode ?? signalCode) === null)
      process.kill(-pid, 'SIGKILL');
    stdin.end();
    for (const request of this.#requests.splice(0)) request.fail(this.#gone());
  }

  get #hasTimedOut(): boolean {
    return this.#silentSeconds >= TIMEOUT_SECONDS;
  }

  #tick(): void {
    if (this.#requests.length === 0) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
    } else if (++this.#silentSeconds === TIMEOUT_SECONDS) {
      // Timed-out requests stay queued, since their replies may still come.
      for (const request of this.#requests) {
        request.fail(tmuxTimeout(this.address.socket));
        request.succeed = () => undefined;
      }
    }
  }

  #gone(): CockpitError {
    return new CockpitError('TMUX_GONE', `The connection to tmux closed. ${this.#complaint}`.trim());
  }
}
