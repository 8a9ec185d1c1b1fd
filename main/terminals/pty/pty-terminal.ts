import { SerializeAddon } from '@xterm/addon-serialize';
import xterm from '@xterm/headless';
import type { IPty } from 'node-pty';
import { SCROLLBACK_LINES } from '../../../shared/contract/limits';
import { registerWidthRules } from '../../../shared/features/terminals/cell-widths';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import {
  LAST_SCREEN_HISTORY_LINES,
  pasteable,
  type Follower,
  type GuardedInput,
  type Screen,
  type Terminal,
  type TerminalEnd,
  type TerminalIncarnation,
  type TerminalState,
} from '../terminal';
import { ColourReports } from './colour-reports';

// xterm.js turns unresponsive near 500 kB of unparsed input.
const PAUSE_ABOVE = 200_000;
const RESUME_BELOW = 10_000;

/** The private modes that xterm's serializer leaves out: the cursor's visibility and the mouse encoding. */
const UNSERIALIZED_MODES = [25, 1006];

/** A terminal that the app holds itself. A headless xterm plays tmux's part: it keeps the screen and answers queries. */
export class PtyTerminal implements Terminal {
  readonly ended: Promise<TerminalEnd>;
  /** The root's start time is filled in just after the process exists. */
  readonly incarnation: TerminalIncarnation;
  readonly colours: ColourReports;
  readonly #screen: xterm.Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #modeSequences = new Map<number, string>();
  #follower: Follower | null = null;
  #unparsed = 0;
  #exited = false;
  #title = '';
  #quietSince = 0;

  constructor(private readonly pty: IPty) {
    this.incarnation = { root: { pid: pty.pid, start: '' }, durable: false, pane: null };
    const { cols, rows } = pty;
    this.#screen = new xterm.Terminal({ cols, rows, scrollback: SCROLLBACK_LINES, allowProposedApi: true });
    this.#screen.loadAddon(this.#serializer);
    registerWidthRules(this.#screen.unicode);
    this.#screen.unicode.activeVersion = 'unicode';
    for (const final of ['h', 'l']) {
      this.#screen.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of UNSERIALIZED_MODES) {
          if (modes.includes(mode)) this.#modeSequences.set(mode, `\x1b[?${mode}${final}`);
        }
        return false;
      });
    }
    this.colours = new ColourReports(this.#screen, (report) => this.#exited || pty.write(report));
    this.#screen.onData((answer) => this.#exited || pty.write(answer));
    this.#screen.onTitleChange((title) => (this.#title = title));
    pty.onData((text) => this.#onData(text));
    this.ended = new Promise((resolve) => {
      pty.onExit(({ exitCode, signal }) => {
        this.#exited = true;
        this.#screen.write('', () => {
          const screen = this.#text(LAST_SCREEN_HISTORY_LINES);
          resolve({ kind: 'exited', code: signal ? 128 + signal : exitCode, screen });
        });
      });
    });
  }

  write(bytes: Uint8Array): Promise<void> {
    if (this.#exited) return Promise.reject(new CockpitError('TERMINAL_NOT_READY', 'The terminal has ended.'));
    this.pty.write(Buffer.from(bytes));
    return Promise.resolve();
  }

  guarded(input: GuardedInput): Promise<void> {
    if ('keys' in input) return this.write(Buffer.from(input.keys));
    const content = pasteable(input.paste);
    return this.write(Buffer.from(this.#screen.modes.bracketedPasteMode ? `\x1b[200~${content}\x1b[201~` : content));
  }

  inspect(): Promise<TerminalState> {
    const present = !this.#exited;
    return Promise.resolve({
      present,
      takesInput: present,
      shownOutside: false,
      foreground: '',
      title: this.#title,
      size: { cols: this.#screen.cols, rows: this.#screen.rows },
      quietSince: this.#quietSince,
    });
  }

  watchState(onChange: () => void): () => void {
    const listening = this.#screen.onTitleChange(onChange);
    return () => listening.dispose();
  }

  resize({ cols, rows }: TerminalSize): Promise<void> {
    if (!this.#exited && (cols !== this.#screen.cols || rows !== this.#screen.rows)) {
      this.pty.resize(cols, rows);
      this.#screen.resize(cols, rows);
      this.#follower?.outdated();
    }
    return Promise.resolve();
  }

  releaseSize(): Promise<void> {
    return Promise.resolve();
  }

  async setFocused(focused: boolean): Promise<void> {
    if (this.#screen.modes.sendFocusMode) await this.write(Buffer.from(focused ? '\x1b[I' : '\x1b[O'));
  }

  folder(): Promise<null> {
    return Promise.resolve(null);
  }

  /** Always without styles: xterm's serialized form only fits a terminal of the same size. */
  read({ historyLines = 0 } = {}): Promise<string> {
    return Promise.resolve(this.#text(historyLines));
  }

  follow(follower: Follower, withHistory: boolean): Promise<void> {
    this.#follower = follower;
    follower.screen(this.#serialize(withHistory));
    return Promise.resolve();
  }

  unfollow(): void {
    this.#follower = null;
  }

  snapshot(): Promise<Screen> {
    return Promise.resolve(this.#serialize(false));
  }

  remove(): Promise<void> {
    if (!this.#exited) this.pty.kill();
    return Promise.resolve();
  }

  #serialize(withHistory: boolean): Screen {
    const { cols, rows, buffer } = this.#screen;
    const content = this.#serializer.serialize({ scrollback: withHistory ? undefined : 0 });
    return {
      size: { cols, rows },
      widths: 'unicode',
      bytes: Buffer.from([content, ...this.#modeSequences.values()].join('')),
      historyLeftOut: !withHistory && buffer.normal.baseY > 0,
    };
  }

  #onData(text: string): void {
    if ((this.#unparsed += text.length) > PAUSE_ABOVE) this.pty.pause();
    // Passed on only once parsed, so that a snapshot and the output after it never overlap.
    this.#screen.write(text, () => {
      if ((this.#unparsed -= text.length) < RESUME_BELOW) this.pty.resume();
      this.#quietSince = Date.now() + 1;
      this.#follower?.output(Buffer.from(text));
    });
  }

  #text(historyLines: number): string {
    const buffer = this.#screen.buffer.active;
    let text = '';
    for (let row = Math.max(0, buffer.baseY - historyLines); row < buffer.length; row++) {
      const line = buffer.getLine(row);
      text += (line?.isWrapped || text === '' ? '' : '\n') + (line?.translateToString(true) ?? '');
    }
    return text.trimEnd();
  }
}
