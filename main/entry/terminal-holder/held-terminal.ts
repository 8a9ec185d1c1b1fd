import { EventEmitter } from 'node:events';
import xterm from '@xterm/headless';
import type { IPty } from 'node-pty';
import { SCROLLBACK_LINES } from '../../../shared/contract/limits';
import { registerWidthRules } from '../../../shared/features/terminals/cell-widths';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import type { Exit, HeldScreen } from '../../terminals/holder/protocol';
import type { SpoolWriter } from '../../terminals/notifications/spool-writer';
import type { GuardedInput } from '../../terminals/terminal';
import { LAST_SCREEN_HISTORY_LINES, pasteable } from '../../terminals/text';
import { ColourReports } from './colour-reports';
import { redraw, textOf } from './draw';
import { inputOf } from './pty-input';
import { resizeScreen } from './xterm-internals';

// The program waits only for the parser here, as it would for any terminal, and never for a client.
const PAUSE_ABOVE = 200_000;
const RESUME_BELOW = 10_000;
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|[ -/]*|[\]P_^X][^\x07\x18\x1a\x1b]*\x1b?)$/;
const MAX_HELD_BACK = 4_096;

/** A program on a pty. A headless xterm plays tmux's part: it keeps the screen and answers queries. */
export class HeldTerminal extends EventEmitter<{ output: [string]; title: []; resize: []; exit: [Exit] }> {
  readonly colours: ColourReports;
  title = '';
  quietSince = 0;
  readonly #screen: xterm.Terminal;
  readonly #input: (data: string | Buffer) => void;
  #heldBack = '';
  #unparsed = 0;
  #hasExited = false;

  constructor(
    private readonly pty: IPty,
    private readonly notifications: SpoolWriter,
  ) {
    super();
    const { cols, rows } = pty;
    this.#screen = new xterm.Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    });
    registerWidthRules(this.#screen.unicode);
    this.#screen.unicode.activeVersion = 'unicode';
    this.#input = inputOf(pty);
    const answer = (text: string): unknown => this.#hasExited || this.#input(text);
    this.colours = new ColourReports(this.#screen, answer);
    this.#screen.onData(answer);
    this.#screen.onTitleChange((title) => {
      this.title = title;
      this.emit('title');
    });
    for (const command of [9, 99, 777])
      this.#screen.parser.registerOscHandler(command, (data) => {
        notifications.add(command, data);
        return true;
      });
    pty.onData((text) => this.#onData(text));
    pty.onExit(({ exitCode, signal }) => {
      this.#hasExited = true;
      const code = signal ? 128 + signal : exitCode;
      this.#screen.write('', () => this.emit('exit', { code, screen: this.read(LAST_SCREEN_HISTORY_LINES, true) }));
    });
  }

  get size(): TerminalSize {
    return { cols: this.#screen.cols, rows: this.#screen.rows };
  }

  /** The name of the program that has the keyboard. It throws once there is none. */
  get foreground(): string {
    this.#requireRunning();
    return this.pty.process ?? '';
  }

  write(data: string | Buffer): void {
    this.#requireRunning();
    this.#input(data);
    // After input, xterm parses the next output at once. Otherwise the echo would wait for a timer.
    this.#screen.input('');
  }

  /** A program that has exited to a shell would leave the text to run there. */
  guarded(input: GuardedInput, foreground?: string): boolean {
    if (this.#hasExited || (foreground !== undefined && foreground !== this.foreground)) return false;
    const content = 'keys' in input ? input.keys : pasteable(input.paste);
    const isBracketed = 'paste' in input && content !== '' && this.#screen.modes.bracketedPasteMode;
    this.write(isBracketed ? `\x1b[200~${content}\x1b[201~` : content);
    return true;
  }

  resize({ cols, rows }: TerminalSize): void {
    if (this.#hasExited || (cols === this.#screen.cols && rows === this.#screen.rows)) return;
    this.pty.resize(cols, rows);
    resizeScreen(this.#screen, { cols, rows });
    this.emit('resize');
  }

  setFocused(focused: boolean): void {
    if (this.#screen.modes.sendFocusMode && !this.#hasExited) this.write(focused ? '\x1b[I' : '\x1b[O');
  }

  read(historyLines: number, styled: boolean): string {
    return textOf(this.#screen, historyLines, styled);
  }

  snapshot(withHistory: boolean): HeldScreen {
    const historyLeftOut = !withHistory && this.#screen.buffer.normal.baseY > 0;
    return { size: this.size, text: redraw(this.#screen, withHistory), historyLeftOut };
  }

  #requireRunning(): void {
    if (this.#hasExited) throw new Error('The terminal has ended.');
  }

  #onData(chunk: string): void {
    // Half an escape sequence waits for its rest, which would be garbage after a snapshot that came between them.
    const all = this.#heldBack + chunk;
    this.#heldBack = UNFINISHED_ESCAPE.exec(all.slice(-MAX_HELD_BACK))?.[0] ?? '';
    const text = all.slice(0, all.length - this.#heldBack.length);
    if (text === '') return;
    if ((this.#unparsed += text.length) > PAUSE_ABOVE) this.pty.pause();
    // Passed on only once parsed, so that a snapshot and the output after it never overlap.
    this.#screen.write(text, () => {
      if ((this.#unparsed -= text.length) < RESUME_BELOW) this.pty.resume();
      this.quietSince = Date.now() + 1;
      this.emit('output', text);
      this.notifications.flush();
    });
  }
}
