import { randomUUID } from 'node:crypto';
import type { TerminalSize } from '../../shared/commands/terminals';
import { CockpitError } from '../../shared/errors';
import { inBackground } from '../system/log';
import type { ControlConnection } from '../tmux/control-connection';
import { commandLine, type TmuxCommand } from '../tmux/quote';
import { buildSnapshot, snapshotCommands } from '../tmux/snapshot';
import { type Follower, pasteable, type Terminal, type TerminalEnd, type TerminalIncarnation } from './terminal';

// tmux slows sharply with the argument count: 1,000 bytes take 12 ms, and 5,000 take 330 ms.
const BYTES_PER_COMMAND = 500;

export interface PaneAddress extends TerminalIncarnation {
  pane: NonNullable<TerminalIncarnation['pane']>;
}

/** One tmux pane. Its host tells it what the server reports. */
export class TmuxTerminal implements Terminal {
  readonly ended: Promise<TerminalEnd>;
  end: (end: TerminalEnd) => void = () => undefined;
  #follower: Follower | null = null;
  #snapshotsInFlight = 0;
  readonly #pane: string;

  constructor(
    readonly incarnation: PaneAddress,
    readonly windowId: string,
    /** The connection is replaced when it drops, but always leads to this pane's own server. */
    private readonly tmux: () => ControlConnection,
  ) {
    this.#pane = incarnation.pane.id;
    this.ended = new Promise((resolve) => (this.end = resolve));
  }

  async write(bytes: Uint8Array): Promise<void> {
    const commands: TmuxCommand[] = [];
    for (let start = 0; start < bytes.length; start += BYTES_PER_COMMAND) {
      // Hex, so that no text can be taken for a key name.
      const hex = Array.from(bytes.subarray(start, start + BYTES_PER_COMMAND), (byte) => byte.toString(16));
      commands.push(['send-keys', '-H', '-t', this.#pane, ...hex]);
    }
    // All queued at once: a later key must not land between two parts.
    await Promise.all(commands.map((command) => this.tmux().request([command])));
  }

  async paste(text: string): Promise<void> {
    const content = pasteable(text);
    if (!content) return;
    const buffer = randomUUID();
    // Pasting into a dead pane crashes tmux 3.3a, and copy mode would drop the brackets.
    const ready = `#{==:#{pane_pid} #{pane_dead}#{pane_in_mode}#{pane_input_off},${this.incarnation.root.pid} 000}`;
    const paste = commandLine(['paste-buffer', '-p', '-r', '-b', buffer, '-t', this.#pane]);
    const [[wasReady] = []] = await this.tmux().request([
      ['display', '-p', '-t', this.#pane, ready],
      ['set-buffer', '-b', buffer, '--', content],
      ['if-shell', '-F', '-t', this.#pane, ready, paste],
      ['delete-buffer', '-b', buffer],
    ]);
    if (wasReady !== '1') {
      throw new CockpitError('TERMINAL_NOT_READY', 'Nothing was pasted: the terminal has ended or is in copy mode.');
    }
  }

  async resize({ cols, rows }: TerminalSize): Promise<void> {
    await this.tmux().run('resize-window', '-t', this.windowId, '-x', String(cols), '-y', String(rows));
  }

  async read({ historyLines = 0, styled = false } = {}): Promise<string> {
    const flags = ['-p', '-J', '-S', String(-historyLines), ...(styled ? ['-e'] : [])];
    const lines = await this.tmux().run('capture-pane', '-t', this.#pane, ...flags);
    return lines
      .map((line) => line.replace(/ +$/, ''))
      .join('\n')
      .trimEnd();
  }

  async follow(follower: Follower, withHistory: boolean): Promise<void> {
    this.#follower = follower;
    this.#snapshotsInFlight += 1;
    try {
      await this.tmux().request(snapshotCommands(this.#pane, withHistory), (replies) => {
        this.#snapshotsInFlight -= 1;
        this.#follower?.screen(buildSnapshot(replies, withHistory));
      });
    } catch (error) {
      this.#snapshotsInFlight -= 1;
      throw error;
    }
  }

  unfollow(): void {
    this.#follower = null;
    // Never `off`, which blocks the program on tmux 3.4 and later.
    inBackground('pause a pane', this.tmux().run('refresh-client', '-A', `${this.#pane}:pause`));
  }

  async remove(): Promise<void> {
    await this.tmux().run('kill-pane', '-t', this.#pane);
  }

  onOutput(bytes: Uint8Array): void {
    if (this.#snapshotsInFlight === 0) this.#follower?.output(bytes);
  }

  onOutdated(): void {
    this.#follower?.outdated();
  }
}
