import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { coalesced } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import { inBackground, log } from '../../foundation/log/log';
import type { Incarnation } from '../../platform/process-info';
import { incarnationOf, isAlive } from '../../platform/processes';
import { LAST_SCREEN_HISTORY_LINES } from '../text';
import { ControlConnection, type TmuxAddress } from './control-connection';
import { TmuxTerminal } from './tmux-terminal';

export const PANE_FORMAT =
  '#{pane_id} #{window_id} #{pane_pid} #{pane_dead} #{pane_dead_status} #{pane_dead_signal} #{window_name}';

/** What a `pane-died` hook prints. It comes sooner than the subscription, but is only a hint. */
export const DEATH_HINT = 'wheelhouse-pane-died';

const SESSION_IS_GONE = /can't find session|no sessions|Another tmux server/;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 5_000;

export interface PaneListing {
  id: string;
  windowId: string;
  pid: number;
  dead: boolean;
  /** Null while it runs, and until tmux has collected its status. */
  exitCode: number | null;
  name: string;
}

/** Where the C library names signals, as on macOS, tmux prints the name instead of the number. */
function signalNumber(signal: string): number {
  return Number(signal) || constants.signals[`SIG${signal.toUpperCase()}` as NodeJS.Signals] || 0;
}

export function parsePane(line: string): PaneListing {
  const [id = '', windowId = '', pid, dead, status, signal, ...name] = line.split(' ');
  const exitCode = status ? Number(status) : signal ? 128 + signalNumber(signal) : null;
  return { id, windowId, pid: Number(pid), dead: dead === '1', exitCode, name: name.join(' ') };
}

/** The panes of one session on one running tmux server, over one connection that is renewed when it drops. */
export class TmuxPanes {
  readonly #terminals = new Map<string, TmuxTerminal>();
  readonly #pausedUntracked = new Set<string>();
  #connection: ControlConnection;
  #server: Incarnation | null = null;
  #open = true;
  #handshakeDone = false;

  private constructor(
    private readonly address: TmuxAddress,
    private readonly session: string,
  ) {
    this.#connection = this.#connect();
  }

  static async attach(address: TmuxAddress, session: string): Promise<TmuxPanes> {
    const panes = new TmuxPanes(address, session);
    try {
      await panes.#handshake();
    } catch (error) {
      panes.close();
      throw error;
    }
    return panes;
  }

  get connection(): ControlConnection {
    return this.#connection;
  }

  get isOpen(): boolean {
    return this.#open;
  }

  get server(): Incarnation {
    if (!this.#server) throw new CockpitError('TMUX_GONE', 'The tmux server is not running.');
    return this.#server;
  }

  async list(): Promise<PaneListing[]> {
    return (await this.#connection.run('list-panes', '-s', '-t', this.session, '-F', PANE_FORMAT)).map(parsePane);
  }

  /** The connection closes when the last `adopted` pane is released. */
  async track({ id, windowId, pid }: PaneListing, { adopted = false } = {}): Promise<TmuxTerminal> {
    const root = (await incarnationOf(pid)) ?? { pid, start: '' };
    const pane = { socket: this.address.socket, id, server: this.server };
    const release = (): void => {
      terminal.unfollow();
      if (this.#terminals.get(id) === terminal) this.#terminals.delete(id);
      if (this.#terminals.size === 0) this.close();
    };
    const terminal = new TmuxTerminal(
      { root, pane },
      windowId,
      () => this.#connection,
      adopted ? { release } : undefined,
    );
    this.#terminals.set(id, terminal);
    return terminal;
  }

  /** Ends the terminals whose pane has died or vanished. */
  readonly checkForEnds = coalesced(async () => {
    const tracked = [...this.#terminals];
    const panes = new Map((await this.list()).map((pane) => [pane.id, pane]));
    for (const id of this.#pausedUntracked) if (!panes.has(id)) this.#pausedUntracked.delete(id);
    for (const [id, terminal] of tracked) {
      const pane = panes.get(id);
      if (pane?.pid !== terminal.incarnation.root.pid) {
        terminal.end({ kind: 'lost', cause: 'Its tmux pane was closed' });
      } else if (pane.dead && pane.exitCode !== null) {
        const screen = await terminal.read({ historyLines: LAST_SCREEN_HISTORY_LINES, styled: true });
        terminal.end({ kind: 'exited', code: pane.exitCode, screen });
      } else {
        // tmux 3.3a can miss a child's death; any other child's exit makes it look again.
        if (pane.dead) await this.#connection.run('run-shell', '-b', 'true');
        continue;
      }
      this.#terminals.delete(id);
    }
  });

  close(): void {
    this.#open = false;
    this.#connection.close();
  }

  #connect(): ControlConnection {
    return new ControlConnection(this.address, this.session, {
      output: (pane, bytes) => this.#onOutput(pane, bytes),
      notification: (line) => this.#onNotification(line),
      closed: () => inBackground('reconnect to tmux', this.#reconnect()),
      resumed: () => inBackground('catch up with tmux', this.#catchUp()),
    });
  }

  async #handshake(): Promise<void> {
    const pid = Number((await this.#connection.run('display', '-p', '#{pid}'))[0]);
    this.#server ??= await incarnationOf(pid);
    if (this.server.pid !== pid) throw new CockpitError('TMUX_GONE', 'Another tmux server has taken the socket.');
    const pauses = (await this.list()).flatMap((pane) => ['-A', `${pane.id}:pause`]);
    // Switching output on forgets earlier pauses, so they follow in the same request.
    await this.#connection.request([
      ['refresh-client', '-f', '!no-output,pause-after=5'],
      ['refresh-client', ...pauses],
      ['refresh-client', '-B', 'deaths::#{W:#{P:#{?pane_dead,#{pane_id}=#{pane_dead_status}#{pane_dead_signal},}}}'],
    ]);
    this.#handshakeDone = true;
  }

  async #reconnect(): Promise<void> {
    if (!this.#open || !this.#handshakeDone) return;
    this.#handshakeDone = false;
    for (let pause = FIRST_RETRY_MS; this.#open; pause = Math.min(pause * 2, LONGEST_RETRY_MS)) {
      const outcome = await this.#tryToReconnect().catch((error: unknown) =>
        log.warn({ err: error }, 'tmux is out of reach'),
      );
      if (!this.#open) return;
      if (outcome === 'connected') return this.#catchUp();
      if (outcome === 'ended') {
        this.close();
        for (const terminal of this.#terminals.values())
          terminal.end({ kind: 'lost', cause: 'Its tmux session ended' });
        return;
      }
      await delay(pause, null, { ref: false });
    }
  }

  /** Throws while the server runs and has not said that the session is gone. */
  async #tryToReconnect(): Promise<'connected' | 'ended'> {
    if (!(await isAlive(this.server)) || !this.#open) return 'ended';
    this.#connection = this.#connect();
    try {
      await this.#handshake();
      return 'connected';
    } catch (error) {
      this.#connection.close();
      if (SESSION_IS_GONE.test((error as Error).message)) return 'ended';
      throw error;
    }
  }

  async #catchUp(): Promise<void> {
    for (const terminal of this.#terminals.values()) {
      terminal.renewSubscription();
      terminal.onOutdated();
    }
    await this.checkForEnds();
  }

  #onOutput(pane: string, bytes: Uint8Array): void {
    const terminal = this.#terminals.get(pane);
    if (terminal) return terminal.onOutput(bytes);
    // A pane that someone else made streams until it is paused.
    if (this.#pausedUntracked.has(pane)) return;
    this.#pausedUntracked.add(pane);
    inBackground('pause a pane', this.#connection.run('refresh-client', '-A', `${pane}:pause`));
  }

  #onNotification(line: string): void {
    const [kind = '', target = ''] = line.split(' ');
    if (kind === '%pause') {
      this.#terminals.get(target)?.onOutdated();
    } else if (kind === '%subscription-changed' && target.startsWith('state')) {
      this.#terminals.get(target.replace('state', '%'))?.onStateChanged();
    } else if (kind === '%layout-change') {
      for (const terminal of this.#terminals.values()) if (terminal.windowId === target) terminal.onOutdated();
      // One pane of several may have been closed.
      inBackground('check for ended panes', this.checkForEnds());
    } else if ([DEATH_HINT, '%subscription-changed', '%window-close', '%unlinked-window-close'].includes(kind)) {
      inBackground('check for ended panes', this.checkForEnds());
    }
  }
}
