import { randomUUID } from 'node:crypto';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import { inBackground } from '../../foundation/log/log';
import {
  type Follower,
  type GuardedInput,
  type Screen,
  type Terminal,
  type TerminalEnd,
  type TerminalIncarnation,
  type TerminalState,
} from '../terminal';
import { pasteable } from '../text';
import type { ControlConnection } from './control-connection';
import { FullScreenRepair } from './full-screen-repair';
import { SESSION_NAME } from './private-server';
import { commandLine, type TmuxCommand } from './quote';
import { buildRepaint, buildSnapshot, repaintCommands, snapshotCommands } from './snapshot';

const NOTE_OPTION = '@wheelhouse-note';

// tmux slows sharply with the argument count: 1,000 bytes take 12 ms, and 5,000 take 330 ms.
const BYTES_PER_COMMAND = 500;

const REFUSES_INPUT = '#{pane_in_mode}#{pane_input_off}#{pane_synchronized}';
// Reduced to what can be written back into a format.
const FOREGROUND = '#{s/[^A-Za-z0-9]/_/:pane_current_command}';

export interface PaneAddress extends TerminalIncarnation {
  pane: NonNullable<TerminalIncarnation['pane']>;
}

/** One tmux pane. Its host tells it what the server reports. */
export class TmuxTerminal implements Terminal {
  readonly ended: Promise<TerminalEnd>;
  end: (end: TerminalEnd) => void = () => undefined;
  #follower: Follower | null = null;
  #snapshotsInFlight = 0;
  #repair: FullScreenRepair | undefined;
  readonly #pane: string;
  readonly #stateListeners = new Set<() => void>();

  constructor(
    readonly incarnation: PaneAddress,
    readonly windowId: string,
    /** The connection is replaced when it drops, but always leads to this pane's own server. */
    private readonly tmux: () => ControlConnection,
    /** For a pane of the user's, which is never resized or closed: how to let go of it. */
    private readonly adopted?: { release(): void },
  ) {
    this.#pane = incarnation.pane.id;
    this.ended = new Promise((resolve) => (this.end = resolve));
  }

  async write(bytes: Uint8Array): Promise<void> {
    const commands: TmuxCommand[] = [];
    for (let start = 0; start < bytes.length; start += BYTES_PER_COMMAND) {
      commands.push(this.#sendKeys(bytes.subarray(start, start + BYTES_PER_COMMAND)));
    }
    // All queued at once: a later key must not land between two parts.
    await Promise.all(commands.map((command) => this.tmux().request([command])));
  }

  async guarded(input: GuardedInput, foreground?: string): Promise<void> {
    const [found, wanted] = foreground === undefined ? ['', ''] : [FOREGROUND, foreground];
    // Pasting into a dead pane crashes tmux 3.3a, copy mode would drop the brackets, and a program that has
    // exited to a shell would leave the text to run there.
    const ready = `#{==:#{pane_pid} #{pane_dead}${REFUSES_INPUT} ${found},${this.incarnation.root.pid} 0000 ${wanted}}`;
    const ifReady = (command: TmuxCommand): TmuxCommand => [
      'if-shell',
      '-F',
      '-t',
      this.#pane,
      ready,
      commandLine(command),
    ];
    const buffer = randomUUID();
    const commands =
      'keys' in input
        ? [ifReady(this.#sendKeys(Buffer.from(input.keys)))]
        : [
            ['set-buffer', '-b', buffer, '--', pasteable(input.paste)],
            ifReady(['paste-buffer', '-p', '-r', '-b', buffer, '-t', this.#pane]),
            ['delete-buffer', '-b', buffer],
          ];
    if ('paste' in input && pasteable(input.paste) === '') return;
    const [[wasReady] = []] = await this.tmux().request([['display', '-p', '-t', this.#pane, ready], ...commands]);
    if (wasReady !== '1') {
      throw new CockpitError(
        'TERMINAL_NOT_READY',
        'Nothing was written: the terminal has ended, is in copy mode, or shows another program.',
      );
    }
  }

  async inspect(): Promise<TerminalState> {
    const format = `#{pane_id} #{pane_pid} #{pane_dead} ${REFUSES_INPUT} #{window_linked} #{window_activity} #{pane_width} #{pane_height} ${FOREGROUND} #{pane_title}`;
    const [line = ''] = await this.tmux().run('display', '-p', '-t', this.#pane, format);
    const [id, pid, dead, refusals, linked, activeSecond, cols, rows, foreground = '', ...title] = line.split(' ');
    const present = id === this.#pane && Number(pid) === this.incarnation.root.pid && dead === '0';
    return {
      present,
      takesInput: present && refusals === '000',
      shownOutside: linked === '1',
      foreground,
      title: title.join(' '),
      size: { cols: Number(cols), rows: Number(rows) },
      quietSince: (Number(activeSecond) + 1) * 1_000,
    };
  }

  watchState(onChange: () => void): () => void {
    this.#stateListeners.add(onChange);
    this.renewSubscription();
    return () => this.#stateListeners.delete(onChange) && this.renewSubscription();
  }

  /** A subscription belongs to one connection. With only its name, the command ends it. */
  renewSubscription(): void {
    const name = `state${this.#pane.slice(1)}`;
    // Only an adopted pane outlives its agent, and reading the foreground costs tmux a look at /proc each second.
    const format = `${this.adopted ? FOREGROUND : ''} #{pane_title}`;
    const subscription = this.#stateListeners.size > 0 ? `${name}:${this.#pane}:${format}` : name;
    this.tmux()
      .run('refresh-client', '-B', subscription)
      .catch(() => undefined);
  }

  async resize({ cols, rows }: TerminalSize): Promise<void> {
    if (this.adopted) return;
    await this.tmux().run('resize-window', '-t', this.windowId, '-x', String(cols), '-y', String(rows));
  }

  async releaseSize(): Promise<void> {
    if (this.adopted) return;
    const unpin = commandLine(['set', '-w', '-t', this.windowId, 'window-size', 'latest']);
    await this.tmux().run('if-shell', '-F', '-t', this.windowId, '#{window_linked}', unpin);
  }

  /** tmux tells the program in its current window that it has the focus. The first window holds none. */
  async setFocused(focused: boolean): Promise<void> {
    if (this.adopted) return;
    await this.tmux().run('select-window', '-t', `=${SESSION_NAME}:${focused ? this.windowId : '^'}`);
  }

  /** As base64, since some versions of tmux escape what they print. */
  async setNote(note: string): Promise<void> {
    await this.tmux().run('set', '-w', '-t', this.windowId, NOTE_OPTION, Buffer.from(note).toString('base64'));
  }

  async note(): Promise<string> {
    const [base64 = ''] = await this.tmux().run('display', '-p', '-t', this.#pane, `#{${NOTE_OPTION}}`);
    return Buffer.from(base64, 'base64').toString();
  }

  async folder(): Promise<string | null> {
    return (await this.tmux().run('display', '-p', '-t', this.#pane, '#{pane_current_path}')).join('\n') || null;
  }

  async read({ historyLines = 0, styled = false } = {}): Promise<string> {
    const flags = ['-J', '-S', String(-historyLines), ...(styled ? ['-e'] : [])];
    const lines = await this.tmux().run('capture-pane', '-p', '-t', this.#pane, ...flags);
    return lines
      .map((line) => line.replace(/ +$/, ''))
      .join('\n')
      .trimEnd();
  }

  async follow(follower: Follower, withHistory: boolean): Promise<void> {
    this.#follower = follower;
    this.#snapshotsInFlight += 1;
    try {
      const resume = ['refresh-client', '-A', `${this.#pane}:continue`];
      await this.tmux().request([...snapshotCommands(this.#pane, withHistory), resume], (replies) => {
        this.#snapshotsInFlight -= 1;
        const screen = buildSnapshot(replies, withHistory);
        this.#repair?.dispose();
        this.#repair = screen.isFullScreen
          ? new FullScreenRepair(
              () => this.#repaint(),
              () => this.onOutdated(),
            )
          : undefined;
        this.#follower?.screen(screen);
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

  async snapshot(): Promise<Screen> {
    return buildSnapshot(await this.tmux().request(snapshotCommands(this.#pane, false)), false);
  }

  async remove(): Promise<void> {
    if (this.adopted) this.adopted.release();
    else await this.tmux().run('kill-pane', '-t', this.#pane);
  }

  onOutput(bytes: Uint8Array): void {
    if (this.#snapshotsInFlight > 0) return;
    this.#follower?.output(bytes);
    if (this.#follower) this.#repair?.notice(bytes);
  }

  onOutdated(): void {
    this.#follower?.outdated();
  }

  onStateChanged(): void {
    for (const listener of this.#stateListeners) listener();
  }

  async #repaint(): Promise<void> {
    if (!this.#follower) return;
    await this.tmux().request(repaintCommands(this.#pane), (replies) => {
      const bytes = buildRepaint(replies);
      if (bytes && this.#snapshotsInFlight === 0) this.#follower?.output(bytes);
    });
  }

  // Hex, so that no text can be taken for a key name.
  #sendKeys(bytes: Uint8Array): TmuxCommand {
    return ['send-keys', '-H', '-t', this.#pane, ...Array.from(bytes, (byte) => byte.toString(16))];
  }
}
